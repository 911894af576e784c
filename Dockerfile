FROM python:3.13-slim

# libgomp1 is for LightGBM, procps for Nextflow's task metrics, and the font for East Asian names in the PDF.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 procps fonts-droid-fallback \
    && rm -rf /var/lib/apt/lists/*

# Compile for a class of processors, not for the one that builds the image. On Arm, pass KERNEL_CPU=generic.
ARG KERNEL_CPU=x86-64-v3
ENV NUMBA_CPU_NAME=$KERNEL_CPU NUMBA_CPU_FEATURES=""

COPY . /src
RUN pip install --no-cache-dir "/src[gan,pgen,vcf]" && rm -r /src && python -m pathsieve.precompile

USER nobody
CMD ["pathsieve", "--help"]
