<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_snp_qc" name="pathsieve snp-qc" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>filter samples and SNPs by quality, and add principal components as covariates</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve snp-qc
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have genotypes."/>
        <param name="sample_call_rate" type="float" value="0.95" min="0" label="Sample call rate" help="The least share of SNPs that a sample must have called.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="call_rate" type="float" value="0.95" min="0" label="SNP call rate" help="The least share of samples in which a SNP must be called.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="rare_call_rate" type="float" value="0.99" min="0" label="Rare call rate" help="The least call rate of a SNP with a minor allele frequency under 5%.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="maf" type="float" value="0.01" min="0" label="Minor allele frequency" help="The least minor allele frequency. Use 0 before set tests of rare variants.">
            <validator type="in_range" max="0.5"/>
        </param>
        <param name="hwe" type="float" value="1e-06" min="0" label="Hardy-Weinberg p-value" help="SNPs with an exact Hardy-Weinberg p-value below this fail; 0 turns the test off.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="imputation_r2" type="float" value="0.3" min="0" label="Imputation quality (r2)" help="For imputed dosages, the least share of a true genotype's variance that they must have; 0 keeps poorly imputed SNPs too.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="heterozygosity_sd" type="float" value="3.0" min="0" label="Heterozygosity limit (SD)" help="Samples fail if their heterozygosity is more standard deviations than this from the mean; 0 turns the check off."/>
        <param name="sex_check" type="boolean" checked="true" label="Check the reported sex" help="Fail samples whose X chromosome shows the other sex."/>
        <param name="components" type="integer" value="4" min="0" label="Principal components" help="How many principal components become covariates.">
            <validator type="in_range" max="100"/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="hwe_samples" type="select" label="Hardy-Weinberg samples" help="Whose genotypes enter the Hardy-Weinberg test. PLINK takes controls; that uses the outcome, so every inner fold must then redo this step.">
                <option value="all" selected="true">all</option>
                <option value="controls">controls</option>
            </param>
            <param name="sex_column" type="text" optional="true" label="Sex column" help="The clinical column with the reported sex: male and female, M and F, or 1 and 2. By default the sex in the .fam file.">
                <expand macro="unchanged"/>
            </param>
            <param name="prune_r2" type="float" value="0.2" min="0.01" label="Pruning threshold (r2)" help="The most LD between neighbouring SNPs that the components are computed from.">
                <validator type="in_range" max="1"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="simulate_genotypes_300_300_split.h5ad" ftype="h5ad"/>
            <param name="components" value="2"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "snp-qc"'/>
                    <has_text text='"components": 2'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Filter samples and SNPs by quality, and add principal components as covariates.

The checks run in this order: sample call rate, sex, SNP call rate, Hardy-Weinberg equilibrium,
minor allele frequency, imputation quality, heterozygosity. Training samples that fail are removed.
Held-out and new samples are only flagged, in the sample column ``qc_failure``. A missing call then
reads as the SNP's training mean.

Writes the covariates ``snp_pc1``, ``snp_pc2`` and so on; the feature columns ``candidate``, ``call_rate``,
``maf``, ``hwe_p`` and ``qc_failure``; and the tables ``qc``, ``removed-samples`` and ``components``.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Run **pathsieve simulate** with *Design* ``genotypes``, *Samples* ``300``, *Features* ``300``.
2. Run **pathsieve split**.
3. Run **pathsieve snp-qc** with *Principal components* ``2``.

In a recipe typed as text, the last step is::

    snp-qc --components 2

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{ztornaci904,
    author = {{Öztornaci RO, Syed H, Morris AP, Taşdelen B}},
    year = {2023},
    title = {{The use of class imbalanced learning methods on ULSAM data to predict the case-control status in genome-wide association studies. Journal of Big Data}},
    doi = {10.1186/s40537-023-00853-x}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Wigginton786,
    author = {{Wigginton JE, Cutler DJ, Abecasis GR}},
    year = {2005},
    title = {{A note on exact tests of Hardy-Weinberg equilibrium. American Journal of Human Genetics 76, 887-893}},
    doi = {10.1086/429864}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Lee950,
    author = {{Lee S, Zou F, Wright FA}},
    year = {2010},
    title = {{Convergence and prediction of principal component scores in high-dimensional settings. Annals of Statistics 38, 3605-3629}},
    doi = {10.1214/10-AOS821}
}
        ]]></citation>
    </citations>
</tool>
