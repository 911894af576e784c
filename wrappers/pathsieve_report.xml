<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_report" name="pathsieve report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>write a report: the findings in plain words, then the evidence and the methods</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve report
    #for $dataset in $input
        '$dataset'
    #end for
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --format html --output report.html > earlier.txt &&
pathsieve report
    #for $dataset in $input
        '$dataset'
    #end for
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --format pdf --output report.pdf
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" multiple="true" label="Datasets" help="Any results; best, a cross-validation together with the fitted dataset."/>
        <param name="title" type="text" optional="true" label="Title" help="A title; by default it names the outcome.">
            <expand macro="unchanged"/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="report_pdf" format="pdf" from_work_dir="report.pdf" label="PDF from ${tool.name} on ${on_string}"/>
        <data name="report_html" format="html" from_work_dir="report.html" label="Web page from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="input" value="split_impute_prefilter_200_fit-model.h5ad" ftype="h5ad"/>
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="&lt;/html&gt;"/>
                    <has_text text="ridge"/>
                </assert_contents>
            </output>
            <output name="report_pdf" ftype="pdf">
                <assert_contents>
                    <has_text text="%PDF-"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Write a report: the findings in plain words, then the evidence and the methods.

Takes any datasets, and shows what they hold. For the whole story give the output of
pathsieve cross-validate together with a model fitted on all samples, as pathsieve run does.

**Output**

- web page
- PDF

Click a result's name in the history for a summary and any warnings.

If this server shows the web page as source code, download it, or open the PDF.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve prefilter** with *Features to keep* ``200``.
6. Run **pathsieve fit-model**.
7. Run **pathsieve report**.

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
