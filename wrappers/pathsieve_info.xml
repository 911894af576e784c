<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_info" name="pathsieve info" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>say what a file holds, and give the pipe that made it</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve info
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --output output.txt
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step."/>
    </inputs>
    <outputs>
        <data name="output" format="txt" from_work_dir="output.txt" label="Summary from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split_impute.h5ad" ftype="h5ad"/>
            <output name="output" ftype="txt">
                <assert_contents>
                    <has_size min="100"/>
                    <has_text text="pathsieve impute"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Say what a file holds, and give the pipe that made it.

**Output**

- summary

Click a result's name in the history for a summary and any warnings.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve info**.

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
