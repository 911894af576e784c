<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_pathway_test" name="pathsieve pathway-test" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>find the pathways and genes that differ with the outcome</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve pathway-test
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have an outcome, and values on a log scale."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="overlap" type="float" value="0.5" min="0.05" label="Overlap of near-duplicate pathways" help="A pathway joins the cluster of a stronger one if they share this much of their genes.">
                <validator type="in_range" max="1"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="Table of pathways from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="input" value="impute_pathway-map_go_cc-gmt.h5ad" ftype="h5ad"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "pathway-test"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Find the pathways and genes that differ with the outcome.

Every test is adjusted for the covariates, and uses real training samples. In the table ``pathways``,
``p_value`` asks whether a pathway's genes go up or down together, ``mixed_p`` whether they change in
any direction, and ``competitive_p`` whether they change more than other genes do. Near-duplicate
pathways share a ``cluster``, and the best of each cluster comes first.

The table ``genes`` tests each gene, and is written without gene sets too. ``pathway-interactions`` asks
whether a pathway's effect depends on a covariate. With many classes, each is set against the rest.

Nothing is selected, and a later model is not changed.

**Output**

- table of pathways
- dataset

Click a result's name in the history for a summary and any warnings. Open the table of pathways, or give the dataset to pathsieve fit-model or pathsieve report.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve impute**.
4. Run **pathsieve pathway-map** with *Gene sets* ``go_cc.gmt``.
5. Run **pathsieve pathway-test**.

In a recipe typed as text, the last step is::

    pathway-test

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Smyth618,
    author = {{Smyth GK}},
    year = {2004},
    title = {{Linear models and empirical Bayes methods for assessing differential expression in microarray experiments. Statistical Applications in Genetics and Molecular Biology 3, article 3}},
    doi = {10.2202/1544-6115.1027}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Wu537,
    author = {{Wu D, Smyth GK}},
    year = {2012},
    title = {{Camera: a competitive gene set test accounting for inter-gene correlation. Nucleic Acids Research 40, e133}},
    doi = {10.1093/nar/gks461}
}
        ]]></citation>
    </citations>
</tool>
