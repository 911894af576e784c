<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_impute" name="pathsieve impute" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>fill gaps in covariates and features</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve impute
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step."/>
        <param name="method" type="select" label="Method" help="For covariates: the training median or commonest level, or a prediction by sparse boosting from the other covariates and the most variable features.">
            <option value="median" selected="true">median</option>
            <option value="boosting">boosting</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split.h5ad" ftype="h5ad"/>
            <param name="method" value="median"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "impute"'/>
                    <has_text text='"method": "median"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fill gaps in covariates and features.

A missing feature value becomes that feature's training median, and a missing genotype the mean
dosage. An assay that some samples lack altogether is filled with its means. The outcome is never
used, and no sample is dropped.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute** with *Method* ``median``.

In a recipe typed as text, the last step is::

    impute --method median

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Bhlmann339,
    author = {{Bühlmann P}},
    year = {2006},
    title = {{Boosting for high-dimensional linear models. Annals of Statistics 34, 559-583}},
    doi = {10.1214/009053606000000092}
}
        ]]></citation>
    </citations>
</tool>
