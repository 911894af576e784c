<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_ogs_screen" name="pathsieve ogs-screen" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>select the pathways that predict the outcome</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve ogs-screen
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have an outcome, and gene sets, and values on a log scale."/>
        <param name="form" type="select" label="Form of the screen" help="The standard screen redoes an earlier filter in each fold, and lets a pathway enter through the mean of its genes. The published one does neither: it favours small pathways, and after a filter that used the outcome it selects some even from noise.">
            <option value="standard" selected="true">standard</option>
            <option value="published">published</option>
        </param>
        <param name="penalty" type="select" label="Group penalty" help="The group lasso suits a signal spread over many pathways. Group MCP keeps fewer, and does better when a few hold all the signal.">
            <option value="lasso" selected="true">lasso</option>
            <option value="mcp">mcp</option>
        </param>
        <param name="rule" type="select" label="Rule for choosing the penalty" help="Take the penalty with the least cross-validated loss, or the largest within one standard error of it, which keeps fewer pathways.">
            <option value="min" selected="true">min</option>
            <option value="1se">1se</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="folds" type="integer" value="10" min="2" label="Folds" help="Folds for choosing the penalty.">
                <validator type="in_range" max="100"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split_impute_prefilter_500_pathway-map_go_cc-gmt.h5ad" ftype="h5ad"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "ogs-screen"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Select the pathways that predict the outcome.

Fits the latent overlapping group lasso (or group MCP) to the candidate features, adjusted for the
covariates. The penalty is chosen by cross-validation on real samples, with any earlier filter or
sampler done again in each fold. The features of the chosen pathways become ``selected``. If no pathway
improves the prediction, none is selected, and a later model uses the covariates alone. With many
classes, each is screened against the rest, and a model gets the pathways of all.

Writes the tables ``pathways`` and ``selection-path``.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve prefilter** with *Features to keep* ``500``.
6. Run **pathsieve pathway-map** with *Gene sets* ``go_cc.gmt``.
7. Run **pathsieve ogs-screen**.

In a recipe typed as text, the last step is::

    ogs-screen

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
        <citation type="bibtex"><![CDATA[
@misc{Zeng867,
    author = {{Zeng Y, Breheny P}},
    year = {2016},
    title = {{Overlapping group logistic regression with applications to genetic pathway selection. Cancer Informatics 15:179-187}},
    doi = {10.4137/CIN.S40043}
}
        ]]></citation>
    </citations>
</tool>
