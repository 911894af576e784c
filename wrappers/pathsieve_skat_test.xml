<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_skat_test" name="pathsieve skat-test" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>test gene sets, or their interactions, and select those that stand out</description>
    <macros>
        <import>macros.xml</import>
        <xml name="null_field">
            <param name="null" type="select" label="Null model" help="What interactions are tested against. With covariates alone, as first published, main effects pass for interactions, so the result is a joint test of both.">
                <option value="main-effects" selected="true">main-effects</option>
                <option value="covariates">covariates</option>
            </param>
        </xml>
        <xml name="select_on_field">
            <param name="select_on" type="select" label="Samples to select on" help="After pathsieve resample, select sets on the real samples, or as published on the balanced ones, which passes most sets even when none has an effect.">
                <option value="real" selected="true">real</option>
                <option value="balanced">balanced</option>
            </param>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve skat-test
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have an outcome, and gene sets, and values on a log scale, and covariates."/>
        <conditional name="interactions_options">
            <param name="interactions" type="select" label="What to test" help="What is tested: gxe, each set's genes times the covariates; gxg, pairs of genes; none, the genes themselves.">
                <option value="gxe" selected="true">gxe</option>
                <option value="gxg">gxg</option>
                <option value="none">none</option>
            </param>
            <when value="gxe">
                <expand macro="null_field"/>
                <section name="tuning" title="Advanced options for gxe" expanded="false">
                    <expand macro="select_on_field"/>
                </section>
            </when>
            <when value="gxg">
                <expand macro="null_field"/>
                <param name="iterate" type="boolean" checked="true" label="Iterate the screen" help="Choose single pairs on the residuals and screen the pathways again until nothing changes; a whole set must then beat 95% of the permutations. Otherwise make the published single pass."/>
                <section name="tuning" title="Advanced options for gxg" expanded="false">
                    <param name="exact_sets" type="integer" value="500" min="0" label="Sets given exact p-values" help="This many of the most promising sets get p-values, as does any that could be selected. The rest get a lower bound, which is far cheaper."/>
                </section>
            </when>
            <when value="none">
                <param name="test" type="select" label="Test" help="skat suits effects in both directions, burden effects in one, and skat-o finds the best mix.">
                    <option value="skat" selected="true">skat</option>
                    <option value="burden">burden</option>
                    <option value="skat-o">skat-o</option>
                </param>
                <section name="tuning" title="Advanced options for none" expanded="false">
                    <expand macro="select_on_field"/>
                </section>
            </when>
        </conditional>
        <param name="weights" type="select" label="Weights" help="Weights within a set: flat; beta, the Beta(1, 25) density at each term's share of the set's variance; frequency, that density at the minor allele frequency. auto is frequency for genotypes and otherwise flat.">
            <option value="auto" selected="true">auto</option>
            <option value="flat">flat</option>
            <option value="beta">beta</option>
            <option value="frequency">frequency</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="permutations" type="integer" value="100" min="1" label="Permutations" help="A set is selected if its p-value is below the median, over this many permutations, of the smallest p-value among the sets.">
                <validator type="in_range" max="100000"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="impute_pathway-map_go_cc-gmt.h5ad" ftype="h5ad"/>
            <conditional name="interactions_options">
                <param name="interactions" value="none"/>
            </conditional>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "skat-test"'/>
                    <has_text text='"interactions": "none"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Test gene sets, or their interactions, and select those that stand out.

Tests the pathways that a screen selected, or every set if no screen has run. Selected interaction sets
give the model their pairs; with "What to test" set to none, the selected sets' genes become the selected
features. Results go in the table ``set-tests``.

With "What to test" set to gxg, a set holds the pairs within a selected pathway, or between it and any other
pathway. Only real samples are used, and the pairs that were found singly go in the table ``pairs``.

P-values come from real training samples, one from each group. A test that main effects can pass gives
no p-values once an earlier step has chosen features by the outcome.

For binary and continuous and survival outcomes.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve impute**.
4. Run **pathsieve pathway-map** with *Gene sets* ``go_cc.gmt``.
5. Run **pathsieve skat-test** with *What to test* ``none``.

In a recipe typed as text, the last step is::

    skat-test --interactions none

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
        <citation type="bibtex"><![CDATA[
@misc{Wu151,
    author = {{Wu, Lee, Cai, Li, Boehnke and Lin}},
    year = {2011},
    title = {{Rare-variant association testing for sequencing data with the sequence kernel association test. American Journal of Human Genetics 89, 82-93}},
    doi = {10.1016/j.ajhg.2011.05.029}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Lee700,
    author = {{Lee, Wu and Lin}},
    year = {2012},
    title = {{Optimal tests for rare variant effects in sequencing association studies. Biostatistics 13, 762-775}},
    doi = {10.1093/biostatistics/kxs014}
}
        ]]></citation>
    </citations>
</tool>
