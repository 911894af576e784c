<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_example" name="pathsieve example" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>write the example cohort's files to a folder</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve example
    --galaxy-form '$form'
    @THREADS@
    --output results
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="wanted" type="select" multiple="true" optional="false" label="Files to add to the history">
            <option value="expression.tsv.gz" selected="true">expression</option>
            <option value="copy_number.tsv.gz" selected="true">copy number</option>
            <option value="clinical.tsv" selected="true">clinical table</option>
            <option value="go_cc.gmt" selected="true">gene sets</option>
            <option value="NOTICE.md" selected="true">sources and licences</option>
        </param>
    </inputs>
    <outputs>
        <data name="notice_md" format="markdown" from_work_dir="results/NOTICE.md" label="Sources and licences from ${tool.name}">
            <filter>'NOTICE.md' in wanted</filter>
        </data>
        <data name="go_cc_gmt" format="txt" from_work_dir="results/go_cc.gmt" label="Gene sets from ${tool.name}">
            <filter>'go_cc.gmt' in wanted</filter>
        </data>
        <data name="clinical_tsv" format="tabular" from_work_dir="results/clinical.tsv" label="Clinical table from ${tool.name}">
            <filter>'clinical.tsv' in wanted</filter>
        </data>
        <data name="copy_number_tsv" format="tabular.gz" from_work_dir="results/copy_number.tsv.gz" label="Copy number from ${tool.name}">
            <filter>'copy_number.tsv.gz' in wanted</filter>
        </data>
        <data name="expression_tsv" format="tabular.gz" from_work_dir="results/expression.tsv.gz" label="Expression from ${tool.name}">
            <filter>'expression.tsv.gz' in wanted</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <output name="expression_tsv" ftype="tabular.gz">
                <assert_contents>
                    <has_size min="100"/>
                </assert_contents>
            </output>
            <output name="copy_number_tsv" ftype="tabular.gz">
                <assert_contents>
                    <has_size min="100"/>
                </assert_contents>
            </output>
            <output name="clinical_tsv" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="go_cc_gmt" ftype="txt">
                <assert_contents>
                    <has_size min="100"/>
                </assert_contents>
            </output>
            <output name="notice_md" ftype="markdown">
                <assert_contents>
                    <has_size min="100"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Write the example cohort's files to a folder.

They are 109 endometrial samples from CPTAC: expression of 2,500 genes, copy number, a clinical
table, and Gene Ontology cellular-component sets.

**Output**

- expression
- copy number
- clinical table
- gene sets
- sources and licences

Click a result's name in the history for a summary and any warnings.

**Example**

1. Run **pathsieve example**.

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Dou627,
    author = {{Dou Y et al.}},
    year = {2020},
    title = {{Proteogenomic characterization of endometrial carcinoma. Cell 180, 729-748}},
    doi = {10.1016/j.cell.2020.01.026}
}
        ]]></citation>
    </citations>
</tool>
