<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_split" name="pathsieve split" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>hold samples out for testing</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve split
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import or pathsieve simulate, before any step has learned from it. It must have an outcome."/>
        <param name="test_fraction" type="float" value="" optional="true" label="Test fraction" help="The share of samples to hold out; 0.2 unless folds are used.">
            <validator type="in_range" min="0" max="1" exclude_min="true" exclude_max="true"/>
        </param>
        <param name="folds" type="integer" value="" min="2" optional="true" label="Folds" help="Instead, deal the samples into this many folds."/>
        <param name="fold" type="integer" value="" min="1" optional="true" label="Fold to hold out" help="With folds: which one to hold out, from 1."/>
        <param name="repeat" type="integer" value="1" min="1" label="Number of this split" help="Each number gives another independent split."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Cohort with samples held out from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="cohort.h5ad" ftype="h5ad"/>
            <param name="test_fraction" value="0.2"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "split"'/>
                    <has_text text='"test_fraction": 0.2'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Hold samples out for testing.

The split is stratified by the outcome and keeps each group (patient) on one side. No later step
learns from a held-out sample. It must come before any step that learns from the data.

Writes the sample column pathsieve split.

**Output**

- cohort with samples held out

Click a result's name in the history for a summary and any warnings. Give it to the first step of your chain.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split** with *Test fraction* ``0.2``.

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
