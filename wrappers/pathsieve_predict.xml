<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_predict" name="pathsieve predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>apply a fitted chain to a new cohort</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve predict
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The new samples, as pathsieve import gave them.">
            <options options_filter_attribute="metadata.title">
                <filter type="add_value" value="cohort"/>
                <filter type="add_value" value="None"/>
            </options>
        </param>
        <param name="model" type="data" format="h5ad" label="Fitted model" help="The output of pathsieve fit-model or pathsieve share.">
            <options options_filter_attribute="metadata.title">
                <filter type="add_value" value="fitted model"/>
                <filter type="add_value" value="None"/>
            </options>
        </param>
        <param name="missing" type="select" label="Missing features" help="When the cohort lacks a feature or covariate that the model needs, or has a category that training had not: stop, or fill in the typical training value, which weakens the predictions.">
            <option value="stop" selected="true">stop</option>
            <option value="fill">fill</option>
        </param>
        <param name="align" type="select" optional="true" label="Align to the training cohort" help="For a cohort on another scale, which by default stops the command. cohort gives each feature the training's mean and spread; it needs 20 samples, and assumes a like mix of cases. none takes the values as they are.">
            <option value="cohort">cohort</option>
            <option value="none">none</option>
        </param>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Samples with predictions from ${tool.name} on ${on_string}"/>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="Table of predictions from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="input" value="cohort.h5ad" ftype="h5ad"/>
            <param name="model" value="fitted.h5ad" ftype="h5ad"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "predict"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Apply a fitted chain to a new cohort.

Genes are matched across symbols, Ensembl and Entrez ids, and genotypes by allele. Every step uses
what it learned in training, so a sample gets the same prediction alone as in a cohort, unless that
is aligned or is a new batch. It stops if the values or a covariate are plainly on another scale.
Samples that the model was trained on are flagged, and pathsieve evaluate leaves them out.

Writes the table ``predictions``.

**Output**

- table of predictions
- samples with predictions

Click a result's name in the history for a summary and any warnings. Open the table of predictions. If the outcomes are known, give the dataset to pathsieve evaluate or pathsieve report.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve predict** with *Fitted model* ``fitted.h5ad``.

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
