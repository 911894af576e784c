<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_import" name="pathsieve import" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>turn expression, genotype and clinical files into a dataset</description>
    <macros>
        <import>macros.xml</import>
        <xml name="positive_field">
            <param name="positive" type="text" optional="true" label="Positive class" help='The class to detect, by default the rarer of two. Of more than two, it is set against the rest; leave it out to tell all classes apart. With "Event column", the label of an event.'>
                <expand macro="unchanged"/>
            </param>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve import
    --galaxy-form '$form'
    @THREADS@
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="expression" type="data" format="tabular,csv,txt,xlsx,h5ad,data" multiple="true" optional="true" label="Expression values" help="Expression values: a table, workbook, h5ad, GCT, GEO series matrix or SOFT file, or a GDC archive. Several files, such as salmon's or STAR's for each sample, are put together as more samples; they must be on one scale."/>
        <param name="genotypes" type="data" format="vcf,data" multiple="true" optional="true" label="Genotypes" help="Genotypes, in place of expression: PLINK .bed, .pgen or .raw, VCF or BCF; calls or imputed dosages. Several files, such as one for each chromosome, are put together as more variants."/>
        <repeat name="assay_list" title="Further assays">
            <param name="assay" type="data" format="tabular,csv,txt,xlsx,h5ad,data" label="Further assays" help="Another kind of measurement of the same samples to predict from. A sample that lacks it stays, with gaps that pathsieve impute fills."/>
            <param name="assay_name" type="text" optional="false" label="Its name" help="What the results call it, such as protein.">
                <validator type="regex" message="Give a name with no = in it.">^[^=]+$</validator>
            </param>
        </repeat>
        <param name="copy_number" type="data" format="tabular,csv,txt,xlsx,h5ad,data" optional="true" label="Copy number" help='Copy number by gene, for pathsieve copy-number-score. To predict from it, give it to "Further assays".'/>
        <param name="clinical" type="data" format="tabular,csv,txt,xlsx,h5ad,data" optional="true" label="Clinical table" help="What is known of the samples or patients: a table, workbook, CLS or GEO file."/>
        <conditional name="columns">
            <param name="columns_by" type="select" label="How to name columns" help="The lists fill once a table of type tabular or csv is chosen above. For a workbook, a GEO file or a compressed table, type the names.">
                <option value="list" selected="true">Pick from a list</option>
                <option value="names">Type their names</option>
            </param>
            <when value="list">
                <param name="outcome" type="data_column" data_ref="clinical" use_header_names="true" optional="true" label="Outcome column" help="The column to predict. Without an outcome, the file is for pathsieve predict."/>
                <expand macro="positive_field"/>
                <param name="time" type="data_column" data_ref="clinical" use_header_names="true" multiple="true" optional="true" label="Follow-up time column" help="The column of follow-up times, for a survival outcome. Name two if the time to the event and the time to the last contact are kept apart, as in days_to_death,days_to_last_follow_up."/>
                <param name="event" type="data_column" data_ref="clinical" use_header_names="true" optional="true" label="Event column" help="The column that tells an event (1, yes, dead) from censoring (0, no, alive)."/>
                <param name="covariates" type="data_column" data_ref="clinical" use_header_names="true" multiple="true" optional="true" label="Covariates" help="Clinical columns to use beside the features."/>
                <param name="group" type="data_column" data_ref="clinical" use_header_names="true" optional="true" label="Patient or group column" help="The column whose samples must stay in one fold. By default the patient, where a barcode, a column or near-identical values tell it; 'none' turns that off."/>
                <section name="more" title="More columns" expanded="false">
                    <param name="sample_column" type="data_column" data_ref="clinical" use_header_names="true" optional="true" label="Column of sample names" help="The column of sample names. By default the one that matches best."/>
                    <param name="categorical" type="data_column" data_ref="clinical" use_header_names="true" multiple="true" optional="true" label="Columns to treat as categories" help="Columns whose values are categories just as written, numbers too."/>
                </section>
            </when>
            <when value="names">
                <param name="outcome" type="text" optional="true" label="Outcome column" help="The column to predict. Without an outcome, the file is for pathsieve predict.">
                    <expand macro="unchanged"/>
                </param>
                <expand macro="positive_field"/>
                <param name="time" type="text" optional="true" label="Follow-up time column" help="The column of follow-up times, for a survival outcome. Name two if the time to the event and the time to the last contact are kept apart, as in days_to_death,days_to_last_follow_up. Put commas between names, and a backslash before a comma within one.">
                    <expand macro="unchanged"/>
                </param>
                <param name="event" type="text" optional="true" label="Event column" help="The column that tells an event (1, yes, dead) from censoring (0, no, alive).">
                    <expand macro="unchanged"/>
                </param>
                <param name="covariates" type="text" optional="true" label="Covariates" help="Clinical columns to use beside the features. Put commas between names, and a backslash before a comma within one.">
                    <expand macro="unchanged"/>
                </param>
                <param name="group" type="text" optional="true" label="Patient or group column" help="The column whose samples must stay in one fold. By default the patient, where a barcode, a column or near-identical values tell it; 'none' turns that off.">
                    <expand macro="unchanged"/>
                </param>
                <section name="more" title="More columns" expanded="false">
                    <param name="sample_column" type="text" optional="true" label="Column of sample names" help="The column of sample names. By default the one that matches best.">
                        <expand macro="unchanged"/>
                    </param>
                    <param name="categorical" type="text" optional="true" label="Columns to treat as categories" help="Columns whose values are categories just as written, numbers too. Put commas between names, and a backslash before a comma within one.">
                        <expand macro="unchanged"/>
                    </param>
                </section>
            </when>
        </conditional>
        <repeat name="where_list" title="Keep only samples where" min="0">
            <param name="where" type="text" optional="false" label="Keep only samples where" help="Keep only the samples with this value, as COLUMN=VALUE, or without it, as COLUMN!=VALUE. Repeat it for more values of one column, or for more columns.">
                <expand macro="unchanged"/>
                <validator type="empty_field"/>
            </param>
        </repeat>
        <param name="platform" type="data" format="tabular,csv,txt,xlsx,h5ad,data" optional="true" label="Probe-to-gene table" help="A table from probes or ids to genes: a GEO platform, a chip file or your own."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="more_clinical" type="data" format="tabular,csv,txt,xlsx,h5ad,data" multiple="true" optional="true" label="Clinical table: more files" help='Used together with "Clinical table".'/>
            <param name="symbol_column" type="text" optional="true" label="Column of gene names" help="The column of the matrix or platform that names the genes. By default one called Hugo_Symbol, Gene Symbol or the like.">
                <expand macro="unchanged"/>
            </param>
            <param name="duplicates" type="select" label="Rows for the same gene" help="What to do with rows that name the same gene.">
                <option value="mean" selected="true">mean</option>
                <option value="sum">sum</option>
                <option value="first">first</option>
                <option value="error">error</option>
            </param>
            <param name="orientation" type="select" label="Layout of the tables" help="How a table lies. 'auto' goes by the names that match the clinical table.">
                <option value="auto" selected="true">auto</option>
                <option value="genes-in-rows">genes-in-rows</option>
                <option value="samples-in-rows">samples-in-rows</option>
            </param>
            <param name="outcome_type" type="select" label="Outcome type" help="'auto' takes words as classes and measurements as continuous. A few whole numbers may be either, so say which.">
                <option value="auto" selected="true">auto</option>
                <option value="binary">binary</option>
                <option value="multiclass">multiclass</option>
                <option value="continuous">continuous</option>
            </param>
            <param name="missing" type="text" optional="true" label="Spellings of a missing value" help="More spellings of a missing clinical value, such as unknown or -9. Put commas between names, and a backslash before a comma within one.">
                <expand macro="unchanged"/>
            </param>
            <param name="not_missing" type="text" optional="true" label="Codes that are real values" help="Numbers that are real values, though they look like a code for missing, such as -9 or 999. Give numbers with commas between them.">
                <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
            </param>
            <param name="measure" type="text" optional="true" label="Measure to read" help="Which measure to read, where a file has several for each sample: TPM, or LFQ intensity. By default counts, or normalised intensities.">
                <expand macro="unchanged"/>
            </param>
            <param name="layer" type="text" optional="true" label="Layer of an h5ad file" help="Which values of an h5ad file to read: X, raw or the name of a layer. By default X.">
                <expand macro="unchanged"/>
            </param>
            <param name="encoding" type="text" value="utf-8" optional="false" label="Encoding of the text files" help="How the text files are encoded. Excel on Windows writes windows-1252 for 'CSV', and utf-16 for 'Unicode Text'.">
                <expand macro="unchanged"/>
            </param>
            <param name="clinical_encoding" type="text" optional="true" label="Encoding of the clinical tables alone" help="How the clinical tables are encoded, if not as the other files.">
                <expand macro="unchanged"/>
            </param>
            <param name="keep" type="data" format="txt" optional="true" label="List of samples to keep" help="Keep only the samples listed in this file, one a line."/>
            <param name="prefer_normal" type="boolean" checked="false" label="Keep the normal sample of each pair" help="Of a patient with tumour and normal samples, keep only the normal."/>
            <param name="bim" type="data" format="txt" multiple="true" optional="true" label="PLINK .bim or .pvar file" help="The .bim or .pvar file, if not beside the genotypes; one for each genotype file."/>
            <param name="fam" type="data" format="txt" optional="true" label="PLINK .fam or .psam file" help="The .fam or .psam file, if not beside the genotypes."/>
            <param name="variant_names" type="select" label="Variant names" help="Name variants by their ids, or as chromosome:position:allele:allele.">
                <option value="id" selected="true">id</option>
                <option value="position">position</option>
            </param>
            <param name="autosomes" type="integer" value="" min="1" optional="true" label="Autosomes" help="How many autosomes the species has, such as 29 for cattle. The next four numbers then mean X, Y, XY and MT, as in PLINK. By default the files tell, or else 22."/>
            <param name="keep_failed_variants" type="boolean" checked="false" label="Keep failed variants" help="Keep the variants that the FILTER column marks as failed."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Imported cohort from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="expression" value="expression.tsv.gz"/>
            <param name="clinical" value="clinical.tsv"/>
            <conditional name="columns">
                <param name="columns_by" value="list"/>
                <param name="outcome" value="2"/>
                <param name="positive" value="tumor"/>
                <param name="covariates" value="4,5"/>
                <param name="group" value="3"/>
            </conditional>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "import"'/>
                    <has_text text='"outcome": "tissue"'/>
                    <has_text text='"positive": "tumor"'/>
                    <has_text text='"covariates": ["age", "bmi"]'/>
                    <has_text text='"group": "patient"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="expression" value="expression.tsv.gz"/>
            <param name="clinical" value="clinical.tsv"/>
            <conditional name="columns">
                <param name="columns_by" value="names"/>
                <param name="outcome" value="it's &quot;é&quot; $HOME; echo `a` | b"/>
                <param name="positive" value="tumor"/>
                <param name="covariates" value="age,bmi"/>
                <param name="group" value="patient"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression='\A(Fatal error.*\n)?Error: .*"é" \$HOME; echo `a` \| b'/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turn expression, genotype and clinical files into a dataset.

Files are taken as the portals give them, gzipped or not, and are told apart by content. Samples are
matched to the clinical table by name or TCGA barcode; those with no outcome are dropped. Whatever is
dropped, merged or renamed is counted in a warning. Samples of one person are kept in one fold, and a
survival outcome takes one tumour sample for each patient.

**Output**

- imported cohort

Click a result's name in the history for a summary and any warnings. Give it to pathsieve run, or to pathsieve predict if these are new samples.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``, *Patient or group column* ``patient``.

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
