<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_survival" name="pathsieve survival" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>compare survival between groups: Kaplan-Meier curves, log-rank tests and Cox tables</description>
    <macros>
        <import>macros.xml</import>
        <xml name="cuts_field">
            <param name="cuts" type="text" optional="true" label="Cut points" help="Where to cut numbers into groups, such as 25,30; a value on a cut goes to the upper group. Without it, curves split at the median, or by a survival model's risk groups, and the Cox model takes the number itself. Give numbers with commas between them, or median.">
                <validator type="regex" message="Give numbers with commas between them, or median.">^( *(-?[\d.]+([eE][-+]?\d+)?|median) *(,|$))*$</validator>
            </param>
        </xml>
        <xml name="strata_cuts_field">
            <param name="strata_cuts" type="text" optional="true" label="Cuts of the strata" help="Where to cut numeric strata. By default at the median. Give numbers with commas between them, or median.">
                <validator type="regex" message="Give numbers with commas between them, or median.">^( *(-?[\d.]+([eE][-+]?\d+)?|median) *(,|$))*$</validator>
            </param>
        </xml>
        <xml name="times_field">
            <param name="times" type="text" optional="true" label="Times for survival rates" help="Times at which to give survival rates, in the data's unit: 730,1826 for two and five years in days. By default the rounded quartiles of follow-up. Give numbers with commas between them.">
                <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
            </param>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve survival
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step."/>
        <conditional name="columns">
            <param name="columns_by" type="select" label="How to name columns" help="The lists hold the dataset's sample columns. For anything else, type the names.">
                <option value="list" selected="true">Pick from a list</option>
                <option value="names">Type their names</option>
            </param>
            <when value="list">
                <param name="by" type="select" multiple="true" optional="true" label="Compare by" help="Clinical columns or genes to compare survival by, each on its own. By default, the model's risk for held-out samples, in standard deviations.">
                    <expand macro="sample_columns"/>
                </param>
                <expand macro="cuts_field"/>
                <param name="strata" type="select" optional="true" label="Repeat within groups of" help="A clinical column or gene within whose groups everything is repeated.">
                    <expand macro="sample_columns"/>
                </param>
                <expand macro="strata_cuts_field"/>
                <param name="covariates" type="select" multiple="true" optional="true" label="Covariates" help="Clinical columns that the Cox model adjusts for, or 'none'. By default those named at import. A model's risk gets its hazard ratio both alone and beside them.">
                    <expand macro="sample_columns"/>
                </param>
                <expand macro="times_field"/>
                <param name="time" type="select" multiple="true" optional="true" label="Follow-up time column" help="The column of follow-up times, if the file's outcome is something else. Name two if the times to the event and to the last contact are kept apart.">
                    <expand macro="sample_columns"/>
                </param>
                <param name="event" type="select" optional="true" label="Event column" help='With "Follow-up time column", the column that is 1 for an event and 0 for censoring.'>
                    <expand macro="sample_columns"/>
                </param>
            </when>
            <when value="names">
                <param name="by" type="text" optional="true" label="Compare by" help="Clinical columns or genes to compare survival by, each on its own. By default, the model's risk for held-out samples, in standard deviations. Put commas between names, and a backslash before a comma within one.">
                    <expand macro="unchanged"/>
                </param>
                <expand macro="cuts_field"/>
                <param name="strata" type="text" optional="true" label="Repeat within groups of" help="A clinical column or gene within whose groups everything is repeated.">
                    <expand macro="unchanged"/>
                </param>
                <expand macro="strata_cuts_field"/>
                <param name="covariates" type="text" optional="true" label="Covariates" help="Clinical columns that the Cox model adjusts for, or 'none'. By default those named at import. A model's risk gets its hazard ratio both alone and beside them. Put commas between names, and a backslash before a comma within one.">
                    <expand macro="unchanged"/>
                </param>
                <expand macro="times_field"/>
                <param name="time" type="text" optional="true" label="Follow-up time column" help="The column of follow-up times, if the file's outcome is something else. Name two if the times to the event and to the last contact are kept apart. Put commas between names, and a backslash before a comma within one.">
                    <expand macro="unchanged"/>
                </param>
                <param name="event" type="text" optional="true" label="Event column" help='With "Follow-up time column", the column that is 1 for an event and 0 for censoring.'>
                    <expand macro="unchanged"/>
                </param>
            </when>
        </conditional>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="event_label" type="text" optional="true" label="Event label" help='The value of "Event column" that means an event, such as Dead.'>
                <expand macro="unchanged"/>
            </param>
            <param name="drop_incomplete" type="boolean" checked="false" label="Leave out samples with gaps" help="Leave out samples that lack a covariate, instead of stopping."/>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="Table of cox from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="input" value="simulate_noise_survival_20.h5ad" ftype="h5ad"/>
            <conditional name="columns">
                <param name="columns_by" value="names"/>
                <param name="by" value="G1"/>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "survival"'/>
                    <has_text text='"by": ["G1"]'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="input" value="simulate_noise_survival_20.h5ad" ftype="h5ad"/>
            <conditional name="columns">
                <param name="columns_by" value="names"/>
                <param name="by" value="it's &quot;é&quot; $HOME; echo `a` | b"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression='\A(Fatal error.*\n)?Error: .*"é" \$HOME; echo `a` \| b'/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Compare survival between groups: Kaplan-Meier curves, log-rank tests and Cox tables.

Groups come from a clinical column, a gene's expression or a model's held-out risk. A clinical
table alone is enough. Only real samples count, and each patient once. Where a hazard ratio changes
with time, early and late ones are given too.

Writes the tables ``survival-curves``, ``survival-rates``, ``log-rank``, ``cox`` and, if needed, ``cox-periods``.

**Output**

- table of cox
- dataset

Click a result's name in the history for a summary and any warnings. Give the dataset to pathsieve report for the curves.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Run **pathsieve simulate** with *Design* ``noise``, *Features* ``20``, *Outcome type* ``survival``.
2. Run **pathsieve survival** with *Compare by* ``G1``.

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Wang227,
    author = {{Wang JH, Lu HC, Wu ZH, Chang TC}},
    year = {2025},
    title = {{Frontiers in Bioscience (Landmark) 30, 43294}},
    doi = {10.31083/FBL43294}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Kaplan725,
    author = {{Kaplan EL, Meier P}},
    year = {1958},
    title = {{Nonparametric estimation from incomplete observations. Journal of the American Statistical Association 53:457-481}},
    doi = {10.1080/01621459.1958.10501452}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Cox339,
    author = {{Cox DR}},
    year = {1972},
    title = {{Regression models and life-tables. Journal of the Royal Statistical Society B 34:187-220}},
    doi = {10.1111/j.2517-6161.1972.tb00899.x}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Grambsch241,
    author = {{Grambsch PM, Therneau TM}},
    year = {1994},
    title = {{Proportional hazards tests and diagnostics based on weighted residuals. Biometrika 81:515-526}},
    doi = {10.1093/biomet/81.3.515}
}
        ]]></citation>
    </citations>
</tool>
