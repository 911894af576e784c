<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_evaluate" name="pathsieve evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>score held-out predictions, from one file or many</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve evaluate
    #for $dataset in $input
        '$dataset'
    #end for
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.tsv
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" multiple="true" label="Datasets" help="Outputs of pathsieve cross-validate, pathsieve predict, or pathsieve fit-model after pathsieve split."/>
        <param name="table" type="select" label="Table" help="The metrics; paired differences from the baselines and the best recipe; each fit's time, size and errors; or how often each pathway, feature and interaction was chosen.">
            <option value="metrics" selected="true">metrics</option>
            <option value="differences">differences</option>
            <option value="fits">fits</option>
            <option value="selections">selections</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="tabular" from_work_dir="output.tsv" label="Metrics from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split_impute_prefilter_200_fit-model.h5ad" ftype="h5ad"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                    <has_text text="auc"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Score held-out predictions, from one file or many.

Takes the output of pathsieve fit-model (after pathsieve split), pathsieve cross-validate or pathsieve predict. Only real samples
that the model never saw are scored. Each metric is a mean over splits, with a 95% interval that
allows for groups and for overlapping training sets. An undefined metric is empty, with the reason
in ``note``. For simulated data it adds how much of the truth was recovered, and how much of the
selection is false.

**Output**

- metrics

Click a result's name in the history for a summary and any warnings.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve prefilter** with *Features to keep* ``200``.
6. Run **pathsieve fit-model**.
7. Run **pathsieve evaluate**.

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
