<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_copy_number_score" name="pathsieve copy-number-score" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>favour the genes whose expression follows copy number</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve copy-number-score
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have copy numbers, and values on a log scale."/>
        <param name="effect" type="select" label="Copy numbers that count" help="What sets a gene's weight: all copy numbers (both), its own (cis), or what the others add to its own (trans).">
            <option value="both" selected="true">both</option>
            <option value="cis">cis</option>
            <option value="trans">trans</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="residuals" type="select" label="Samples that judge the fit" help="Judge the lasso on held-out samples or, as the paper does, on those that it was fitted to, which gives some genes a high score by chance.">
                <option value="held-out" selected="true">held-out</option>
                <option value="fitted">fitted</option>
            </param>
            <param name="min_weight" type="float" value="0.5" label="Smallest weight" help="The weight of the gene with the highest score.">
                <validator type="in_range" min="0" exclude_min="true"/>
            </param>
            <param name="max_weight" type="float" value="1.5" label="Largest weight" help="The weight of the gene with the lowest score.">
                <validator type="in_range" min="0" exclude_min="true"/>
            </param>
            <param name="max_predictors" type="integer" value="2000" min="1" label="Most copy numbers to use" help="With more candidate genes than this, their copy numbers are thinned to this many that are least alike. A gene's own is always used."/>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="simulate_copy-number.h5ad" ftype="h5ad"/>
            <param name="effect" value="both"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "copy-number-score"'/>
                    <has_text text='"effect": "both"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Favour the genes whose expression follows copy number.

A gene's score is the share of its variance that copy number explains in the real training samples.
A high score lowers its L1 penalty in every lasso-like model of pathsieve fit-model.

Writes the feature columns ``copy_number_score`` and ``l1_weight``, and the table ``copy-number-scores``.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Run **pathsieve simulate** with *Design* ``copy-number``.
2. Run **pathsieve copy-number-score** with *Copy numbers that count* ``both``.

In a recipe typed as text, the last step is::

    copy-number-score --effect both

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Park659,
    author = {{Park H, Niida A, Imoto S, Miyano S}},
    year = {2017},
    title = {{Interaction-based feature selection for uncovering cancer driver genes through copy number-driven expression level. Journal of Computational Biology 24, 138-152}},
    doi = {10.1089/cmb.2016.0140}
}
        ]]></citation>
    </citations>
</tool>
