<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_analyse" name="pathsieve analyse" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>go from your files to a report of pathways and a tested predictor. Start here</description>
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
    --galaxy-form '$form' --galaxy-joined
    @THREADS@
    --output output.h5ad > earlier.txt &&
pathsieve run
    output.h5ad
    --galaxy-form '$form' --galaxy-joined
    @THREADS@
    --seed $advanced.seed
    --output results &&
cat earlier.txt
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="expression" type="data" format="tabular,csv,txt,xlsx,h5ad,data" multiple="true" optional="true" label="Expression values" help="Expression values: a table, workbook, h5ad, GCT, GEO series matrix or SOFT file, or a GDC archive. Several files, such as salmon's or STAR's for each sample, are put together as more samples; they must be on one scale."/>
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
                <section name="more" title="More columns" expanded="false">
                    <param name="group" type="data_column" data_ref="clinical" use_header_names="true" optional="true" label="Patient or group column" help="The column whose samples must stay in one fold. By default the patient, where a barcode, a column or near-identical values tell it; 'none' turns that off."/>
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
                <section name="more" title="More columns" expanded="false">
                    <param name="group" type="text" optional="true" label="Patient or group column" help="The column whose samples must stay in one fold. By default the patient, where a barcode, a column or near-identical values tell it; 'none' turns that off.">
                        <expand macro="unchanged"/>
                    </param>
                    <param name="sample_column" type="text" optional="true" label="Column of sample names" help="The column of sample names. By default the one that matches best.">
                        <expand macro="unchanged"/>
                    </param>
                    <param name="categorical" type="text" optional="true" label="Columns to treat as categories" help="Columns whose values are categories just as written, numbers too. Put commas between names, and a backslash before a comma within one.">
                        <expand macro="unchanged"/>
                    </param>
                </section>
            </when>
        </conditional>
        <param name="gene_sets_choice" type="select" multiple="true" optional="true" label="Gene sets choice" help="Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of your own in GMT or GMX format. By default, the sets that the dataset has already, or else Hallmark and Reactome." display="checkboxes">
            <option value="hallmark">hallmark</option>
            <option value="reactome">reactome</option>
            <option value="go-bp">go-bp</option>
            <option value="go-cc">go-cc</option>
            <option value="go-mf">go-mf</option>
        </param>
        <param name="gene_sets" type="data" format="tabular,txt,gz" multiple="true" optional="true" label="Gene sets: your own files" help="Used together with any that are chosen above."/>
        <param name="validate" type="data" format="h5ad" multiple="true" optional="true" label="Validation cohorts" help="Another study, imported with the same outcome. Models use only the features that all cohorts share, and pathsieve run scores them in each study, aligned if it is on another scale.">
            <options options_filter_attribute="metadata.title">
                <filter type="add_value" value="cohort"/>
                <filter type="add_value" value="None"/>
            </options>
        </param>
        <section name="files" title="More files, and how to read them" expanded="false">
            <param name="genotypes" type="data" format="vcf,data" multiple="true" optional="true" label="Genotypes" help="Genotypes, in place of expression: PLINK .bed, .pgen or .raw, VCF or BCF; calls or imputed dosages. Several files, such as one for each chromosome, are put together as more variants."/>
            <repeat name="assay_list" title="Further assays">
                <param name="assay" type="data" format="tabular,csv,txt,xlsx,h5ad,data" label="Further assays" help="Another kind of measurement of the same samples to predict from. A sample that lacks it stays, with gaps that pathsieve impute fills."/>
                <param name="assay_name" type="text" optional="false" label="Its name" help="What the results call it, such as protein.">
                    <validator type="regex" message="Give a name with no = in it.">^[^=]+$</validator>
                </param>
            </repeat>
            <param name="copy_number" type="data" format="tabular,csv,txt,xlsx,h5ad,data" optional="true" label="Copy number" help='Copy number by gene, for pathsieve copy-number-score. To predict from it, give it to "Further assays".'/>
            <param name="more_clinical" type="data" format="tabular,csv,txt,xlsx,h5ad,data" multiple="true" optional="true" label="Clinical table: more files" help='Used together with "Clinical table".'/>
            <repeat name="where_list" title="Keep only samples where" min="0">
                <param name="where" type="text" optional="false" label="Keep only samples where" help="Keep only the samples with this value, as COLUMN=VALUE, or without it, as COLUMN!=VALUE. Repeat it for more values of one column, or for more columns.">
                    <expand macro="unchanged"/>
                    <validator type="empty_field"/>
                </param>
            </repeat>
            <param name="platform" type="data" format="tabular,csv,txt,xlsx,h5ad,data" optional="true" label="Probe-to-gene table" help="A table from probes or ids to genes: a GEO platform, a chip file or your own."/>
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
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="preset" type="select" multiple="true" optional="true" label="Ready recipes" help="A ready recipe. The default one is used when no recipe is given; name it too, to set it beside others. The rest follow the papers: pathways and their interactions with covariates (ogs-gxe), pairs of genes (ogs-gxg), copy-number drivers, case-control genotypes (gwas), and pathway scores.">
                <option value="default">default</option>
                <option value="ogs-gxe">ogs-gxe</option>
                <option value="ogs-gxg">ogs-gxg</option>
                <option value="drivers">drivers</option>
                <option value="gwas">gwas</option>
                <option value="pathifier">pathifier</option>
            </param>
            <repeat name="steps_list" title="Recipe as text" min="0">
                <param name="steps" type="text" optional="false" label="Recipe as text" help="A recipe as the text of a pipe, with braces for alternatives: 'impute | prefilter | fit-model --model {ridge,lasso}'.">
                    <expand macro="unchanged"/>
                    <validator type="empty_field"/>
                </param>
            </repeat>
            <param name="recipe" type="data" format="h5ad,txt" multiple="true" optional="true" label="Recipe from a fitted dataset or a file" help="A fitted dataset whose steps are to be repeated, or a text file of recipes."/>
            <param name="folds" type="integer" value="" min="2" optional="true" label="Folds" help="Number of folds; 5 unless a test fraction is given.">
                <validator type="in_range" max="1000"/>
            </param>
            <param name="test_fraction" type="float" value="" optional="true" label="Test fraction" help="Instead of folds, hold out this share in each repeat.">
                <validator type="in_range" min="0" max="1" exclude_min="true" exclude_max="true"/>
            </param>
            <param name="repeats" type="integer" value="" min="1" optional="true" label="Repeats" help="Times to split afresh; 1 with folds and 10 with a test fraction.">
                <validator type="in_range" max="1000"/>
            </param>
            <param name="leave_out" type="text" optional="true" label="Leave out one study at a time" help="For pooled studies, instead of folds: the clinical column that names each sample's study or batch. Each is held out in turn, so a model gains nothing by recognising it.">
                <expand macro="unchanged"/>
            </param>
            <param name="horizon" type="float" value="" optional="true" label="Horizon" help="For survival, the time at which each patient's chance of surviving is given, in the unit of the follow-up times. By default a round time near the median follow-up.">
                <validator type="in_range" min="0" exclude_min="true"/>
            </param>
            <param name="baselines" type="boolean" checked="true" label="Compare with baselines" help="Also score the covariates alone, plain ridge and lasso on all features, and each assay by itself."/>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Imported cohort from ${tool.name} on ${on_string}"/>
        <collection name="figures" type="list" label="Figures from ${tool.name} on ${on_string}">
            <discover_datasets pattern="(?P&lt;designation&gt;[^.].*)\.svg$" format="svg" directory="results/figures"/>
        </collection>
        <collection name="more" type="list" label="More tables from ${tool.name} on ${on_string}">
            <discover_datasets pattern="(?!(pathways\.tsv|validation\.tsv|metrics\.tsv)$)(?P&lt;designation&gt;[^.].*)\.tsv$" format="tabular" directory="results"/>
        </collection>
        <data name="cross_validation_h5ad" format="h5ad" from_work_dir="results/cross-validation.h5ad" label="Cross-validation from ${tool.name} on ${on_string}"/>
        <data name="model_h5ad" format="h5ad" from_work_dir="results/model.h5ad" label="Fitted model from ${tool.name} on ${on_string}"/>
        <data name="metrics_tsv" format="tabular" from_work_dir="results/metrics.tsv" label="Metrics from ${tool.name} on ${on_string}"/>
        <data name="validation_tsv" format="tabular" from_work_dir="results/validation.tsv" label="Validation from ${tool.name} on ${on_string}">
            <filter>validate</filter>
        </data>
        <data name="pathways_tsv" format="tabular" from_work_dir="results/pathways.tsv" label="Pathways from ${tool.name} on ${on_string}"/>
        <data name="report_pdf" format="pdf" from_work_dir="results/report.pdf" label="Report (PDF) from ${tool.name} on ${on_string}"/>
        <data name="report_html" format="html" from_work_dir="results/report.html" label="Report (web page) from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="9">
            <param name="expression" value="expression.tsv.gz"/>
            <param name="clinical" value="clinical.tsv"/>
            <conditional name="columns">
                <param name="columns_by" value="list"/>
                <param name="outcome" value="2"/>
                <param name="positive" value="tumor"/>
                <param name="covariates" value="4,5"/>
                <section name="more">
                    <param name="group" value="3"/>
                </section>
            </conditional>
            <section name="advanced">
                <param name="folds" value="3"/>
            </section>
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
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="&lt;/html&gt;"/>
                    <has_text text="default"/>
                </assert_contents>
            </output>
            <output name="report_pdf" ftype="pdf">
                <assert_contents>
                    <has_text text="%PDF-"/>
                </assert_contents>
            </output>
            <output name="pathways_tsv" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="metrics_tsv" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="model_h5ad" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                </assert_contents>
            </output>
            <output name="cross_validation_h5ad" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                </assert_contents>
            </output>
            <output_collection name="more" type="list" min="1"/>
            <output_collection name="figures" type="list" min="1"/>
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
                <section name="more">
                    <param name="group" value="patient"/>
                </section>
            </conditional>
            <section name="advanced">
                <param name="folds" value="3"/>
            </section>
            <assert_stderr>
                <has_text_matching expression='\A(Fatal error.*\n)?Error: .*"é" \$HOME; echo `a` \| b'/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Go from your files to a report of pathways and a tested predictor. Start here.

Turn expression, genotype and clinical files into a dataset.

Files are taken as the portals give them, gzipped or not, and are told apart by content. Samples are
matched to the clinical table by name or TCGA barcode; those with no outcome are dropped. Whatever is
dropped, merged or renamed is counted in a warning. Samples of one person are kept in one fold, and a
survival outcome takes one tumour sample for each patient.

Compare recipes, fit the best on all samples, and write a report and tables.

With no recipe given, it tests the Hallmark and Reactome pathways and fits the blended model, after
normalising raw counts or checking genotypes: impute, then pathway-map, then pathway-test, then fit-model ("Model" set to blend). Start with ``report.html``; ``model.h5ad`` is for pathsieve predict. An interrupted run resumes
from its finished splits when it is given the same folder again.

With "Validation cohorts", the best recipe is still chosen by the folds alone. It and the baselines are then
scored in each other study, in ``validation.tsv``.

**Output**

- report (web page)
- report (PDF)
- pathways
- validation
- metrics
- fitted model
- cross-validation
- more tables
- figures
- imported cohort

Click a result's name in the history for a summary and any warnings. Open the report. The fitted model is for pathsieve predict.

If this server shows the web page as source code, download it, or open the PDF.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve analyse** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``, *Folds* ``3``.

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Nadeau778,
    author = {{Nadeau C, Bengio Y}},
    year = {2003},
    title = {{Inference for the generalization error. Machine Learning 52, 239-281}},
    doi = {10.1023/A:1024068626366}
}
        ]]></citation>
    </citations>
</tool>
