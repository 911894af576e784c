<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_export" name="pathsieve export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>write one table of a dataset as TSV</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve export
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --output output.tsv
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step."/>
        <conditional name="table_given">
            <param name="table_choice" type="select" label="Table" help="Which table. pathsieve info lists all that a file holds.">
                <option value="features" selected="true">features: each gene or SNP, with its scores and whether it was selected</option>
                <option value="samples">samples: the clinical table, with each sample's side of the split</option>
                <option value="matrix">matrix: the values, with samples in rows</option>
                <option value="association">association: each SNP's effect on the outcome, and its p-value</option>
                <option value="clumps">clumps: each lead SNP, with the linked SNPs that it stands for</option>
                <option value="copy-number-scores">copy-number-scores: how strongly each gene's copy number drives expression</option>
                <option value="comparison-notes">comparison-notes: what was decided for you, such as a normalisation</option>
                <option value="confounding">confounding: the batches or studies that predict the outcome by themselves</option>
                <option value="fits">fits: each fit's time, size, warnings and errors</option>
                <option value="selections">selections: the pathways, features and interactions that each fit used</option>
                <option value="enrichment">enrichment: the gene sets that hold more of the selected genes than chance would</option>
                <option value="modules">modules: the groups of genes that vary together</option>
                <option value="module-activities">module-activities: each sample's activity in each module</option>
                <option value="predictions">predictions: the observed and predicted outcome of each sample that split held out</option>
                <option value="coefficients">coefficients: a linear model's equation: the effect of each term</option>
                <option value="importances">importances: how much a model that is not linear uses each term</option>
                <option value="tuning">tuning: the settings that were tried, with their inner losses</option>
                <option value="network">network: the model's interactions, as edges for Cytoscape</option>
                <option value="credible-groups">credible-groups: groups of pathways or genes, one of which carries signal that nothing else explains</option>
                <option value="sample-flow">sample-flow: How many samples the files held, and why some were left out.</option>
                <option value="selection-path">selection-path: the screen's cross-validated loss at each penalty</option>
                <option value="pathway-scores">pathway-scores: how well each pathway's score tells the samples apart</option>
                <option value="skipped-pathways">skipped-pathways: the pathways that got no score, and why</option>
                <option value="pathway-curves">pathway-curves: the leading pathways' curves and samples, for drawing</option>
                <option value="pathways">pathways: each pathway's size, with its tests, probability or selection</option>
                <option value="genes">genes: each gene's adjusted difference or log hazard ratio, with its p-value</option>
                <option value="pathway-interactions">pathway-interactions: whether a pathway's effect depends on a covariate</option>
                <option value="synthetic-quality">synthetic-quality: how well the generated samples resemble real ones</option>
                <option value="validation">validation: each recipe's metrics in each validation cohort</option>
                <option value="validation-predictions">validation-predictions: the predictions for the validation cohorts</option>
                <option value="validation-cohorts">validation-cohorts: each validation cohort's size, and whether it was aligned</option>
                <option value="truth">truth: the pathways, genes and interactions that were planted</option>
                <option value="set-tests">set-tests: each tested set's p-value, and whether it was selected</option>
                <option value="qc">qc: how many SNPs and samples failed each check</option>
                <option value="removed-samples">removed-samples: the samples that failed, and why</option>
                <option value="components">components: the principal components that were added as covariates</option>
                <option value="survival-curves">survival-curves: Kaplan-Meier curves</option>
                <option value="survival-rates">survival-rates: the share surviving at set times</option>
                <option value="log-rank">log-rank: tests of whether the groups' survival differs</option>
                <option value="cox">cox: hazard ratios with their intervals, and tests that they stay the same over time</option>
                <option value="cox-periods">cox-periods: early and late hazard ratios, where they change with time</option>
                <option value="other">a name that I type</option>
            </param>
            <when value="features"/>
            <when value="samples"/>
            <when value="matrix"/>
            <when value="association"/>
            <when value="clumps"/>
            <when value="copy-number-scores"/>
            <when value="comparison-notes"/>
            <when value="confounding"/>
            <when value="fits"/>
            <when value="selections"/>
            <when value="enrichment"/>
            <when value="modules"/>
            <when value="module-activities"/>
            <when value="predictions"/>
            <when value="coefficients"/>
            <when value="importances"/>
            <when value="tuning"/>
            <when value="network"/>
            <when value="credible-groups"/>
            <when value="sample-flow"/>
            <when value="selection-path"/>
            <when value="pathway-scores"/>
            <when value="skipped-pathways"/>
            <when value="pathway-curves"/>
            <when value="pathways"/>
            <when value="genes"/>
            <when value="pathway-interactions"/>
            <when value="synthetic-quality"/>
            <when value="validation"/>
            <when value="validation-predictions"/>
            <when value="validation-cohorts"/>
            <when value="truth"/>
            <when value="set-tests"/>
            <when value="qc"/>
            <when value="removed-samples"/>
            <when value="components"/>
            <when value="survival-curves"/>
            <when value="survival-rates"/>
            <when value="log-rank"/>
            <when value="cox"/>
            <when value="cox-periods"/>
            <when value="other">
                <param name="table" type="text" optional="false" label="Table: the name">
                    <expand macro="unchanged"/>
                    <validator type="empty_field"/>
                </param>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="output" format="tabular" from_work_dir="output.tsv" label="Table of ${table_given.table_choice} from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split_impute_prefilter_200_fit-model.h5ad" ftype="h5ad"/>
            <conditional name="table_given">
                <param name="table_choice" value="coefficients"/>
            </conditional>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                    <has_text text="odds_ratio"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Write one table of a dataset as TSV.

``matrix`` has samples in rows. In ``coefficients``, an interaction ``A:B`` is the product of A and B in
their own units. ``network`` lists a model's interactions as edges for Cytoscape. Text that a
spreadsheet would run as a formula gets a leading apostrophe.

**Output**

- table

Click a result's name in the history for a summary and any warnings.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve prefilter** with *Features to keep* ``200``.
6. Run **pathsieve fit-model**.
7. Run **pathsieve export** with *Table* ``coefficients``.

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Wang641,
    author = {{Wang JH, Liu CY, Min YR, Wu ZH, Hou PL}},
    year = {2024},
    title = {{Cancer diagnosis by gene-environment interactions via combination of SMOTE-Tomek and overlapped group screening approaches with application to imbalanced TCGA clinical and genomic data. Mathematics 12, 2209}},
    doi = {10.3390/math12142209}
}
        ]]></citation>
    </citations>
</tool>
