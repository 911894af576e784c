# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_snp_qc
description: "Filter samples and SNPs by quality, and add principal components as covariates."
input:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - dataset:
      type: file
      description: "AnnData, as pathsieve writes it."
  - options:
      type: map
      description: "The tool's options by name. They reach it as JSON."
      keys:
        "sample_call_rate": "The least share of SNPs that a sample must have called. [default: 0.95]"
        "call_rate": "The least share of samples in which a SNP must be called. [default: 0.95]"
        "rare_call_rate": "The least call rate of a SNP with a minor allele frequency under 5%. [default: 0.99]"
        "maf": "The least minor allele frequency. Use 0 before set tests of rare variants. [default: 0.01]"
        "hwe": "SNPs with an exact Hardy-Weinberg p-value below this fail; 0 turns the test off. [default: 1e-06]"
        "hwe_samples": "Whose genotypes enter the Hardy-Weinberg test. PLINK takes controls; that uses the outcome, so every inner fold must then redo this step. [default: all]"
        "imputation_r2": "For imputed dosages, the least share of a true genotype's variance that they must have; 0 keeps poorly imputed SNPs too. [default: 0.3]"
        "heterozygosity_sd": "Samples fail if their heterozygosity is more standard deviations than this from the mean; 0 turns the check off. [default: 3.0]"
        "sex_check": "Fail samples whose X chromosome shows the other sex."
        "sex_column": "The clinical column with the reported sex: male and female, M and F, or 1 and 2. By default the sex in the .fam file."
        "components": "How many principal components become covariates. [default: 4]"
        "prune_r2": "The most LD between neighbouring SNPs that the components are computed from. [default: 0.2]"
  - files:
      type: file
      description: "Give `[]`."
output:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - dataset:
      type: file
      description: "What the tool writes."
  - versions:
      type: file
      description: "The version of pathsieve."
