<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_run" name="pathsieve run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>compare recipes, fit the best on all samples, and write a report and tables</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve run
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output results
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import or pathsieve simulate, before any step has learned from it. It must have an outcome.">
            <options options_filter_attribute="metadata.title">
                <filter type="add_value" value="cohort"/>
                <filter type="add_value" value="None"/>
            </options>
        </param>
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
        <param name="horizon" type="float" value="" optional="true" label="Horizon" help="For survival, the time at which each patient's chance of surviving is given, in the unit of the follow-up times. By default a round time near the median follow-up.">
            <validator type="in_range" min="0" exclude_min="true"/>
        </param>
        <param name="baselines" type="boolean" checked="true" label="Compare with baselines" help="Also score the covariates alone, plain ridge and lasso on all features, and each assay by itself."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="leave_out" type="text" optional="true" label="Leave out one study at a time" help="For pooled studies, instead of folds: the clinical column that names each sample's study or batch. Each is held out in turn, so a model gains nothing by recognising it.">
                <expand macro="unchanged"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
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
        <test expect_num_outputs="8">
            <param name="input" value="cohort.h5ad" ftype="h5ad"/>
            <param name="folds" value="3"/>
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
    </tests>
    <help><![CDATA[
**What it does**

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

Click a result's name in the history for a summary and any warnings. Open the report. The fitted model is for pathsieve predict.

If this server shows the web page as source code, download it, or open the PDF.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve run** with *Folds* ``3``.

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
