<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_share" name="pathsieve share" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>make a copy of a fitted file that holds no patient's row, for others to pathsieve predict with</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve share
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve fit-model. It must have a fitted model.">
            <options options_filter_attribute="metadata.title">
                <filter type="add_value" value="fitted model"/>
                <filter type="add_value" value="None"/>
            </options>
        </param>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Fitted model without patients from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="impute_prefilter_200_fit-model.h5ad" ftype="h5ad"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "share"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Make a copy of a fitted file that holds no patient's row, for others to pathsieve predict with.

The copy keeps the recipe, what each step learned, and summaries such as the coefficients and
each feature's mean. It is refused for a model that is itself made of patients' rows, such as
k-NN or a radial SVM.

**Output**

- fitted model without patients

Click a result's name in the history for a summary and any warnings. Others can give it to pathsieve predict.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve impute**.
4. Run **pathsieve prefilter** with *Features to keep* ``200``.
5. Run **pathsieve fit-model**.
6. Run **pathsieve share**.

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
