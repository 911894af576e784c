<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_prefilter" name="pathsieve prefilter" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>keep the features with the highest scores</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve prefilter
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have values on a log scale."/>
        <param name="method" type="select" label="Method" help="How features are scored.">
            <option value="correlation" selected="true">correlation: the size of Pearson's correlation with the outcome; for survival, of the Cox score statistic</option>
            <option value="kendall">kendall: the size of Kendall's tau-b with the outcome; for survival, over the pairs that can be ordered</option>
            <option value="mi">mi: mutual information with the outcome, from three nearest neighbours</option>
            <option value="variance">variance: Variance. It does not look at the outcome</option>
        </param>
        <param name="top" type="integer" value="3000" min="0" label="Features to keep" help="How many features to keep, of each assay if there are several."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="exclude" type="text" optional="true" label="Features to leave out" help="Features never to keep, such as those that define the outcome. Put commas between names, and a backslash before a comma within one.">
                <expand macro="unchanged"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split.h5ad" ftype="h5ad"/>
            <param name="method" value="mi"/>
            <param name="top" value="500"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "prefilter"'/>
                    <has_text text='"method": "mi"'/>
                    <has_text text='"top": 500'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Keep the features with the highest scores.

Scores come from the real training samples. No column is deleted, because inner folds filter
again; a constant feature is never kept. With a top of 0, models get the covariates alone.
Each assay is filtered by itself. With many classes, each is scored against the rest and they take
turns to choose, so that a rare or subtle class gets its share of the features.

Writes the feature columns ``candidate`` and ``filter_score``.

**Choices for Method**

correlation
    The size of Pearson's correlation with the outcome; for survival, of the Cox score statistic.

kendall
    The size of Kendall's tau-b with the outcome; for survival, over the pairs that can be ordered.

mi
    Mutual information with the outcome, from three nearest neighbours.

    For survival, the outcome is the martingale residual of a model with no features.

variance
    Variance. It does not look at the outcome.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve prefilter** with *Method* ``mi``, *Features to keep* ``500``.

In a recipe typed as text, the last step is::

    prefilter --method mi --top 500

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Ross669,
    author = {{Ross BC}},
    year = {2014},
    title = {{Mutual information between discrete and continuous data sets. PLoS ONE 9, e87357}},
    doi = {10.1371/journal.pone.0087357}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Kraskov504,
    author = {{Kraskov A, Stögbauer H, Grassberger P}},
    year = {2004},
    title = {{Estimating mutual information. Physical Review E 69, 066138}},
    doi = {10.1103/PhysRevE.69.066138}
}
        ]]></citation>
    </citations>
</tool>
