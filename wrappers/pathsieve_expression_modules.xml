<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_expression_modules" name="pathsieve expression-modules" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>find modules of genes that rise and fall together (EEM)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve expression-modules
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have gene sets, and values on a log scale."/>
        <param name="correlation" type="float" value="0.6" label="Least correlation with the centre" help="The radius: the least correlation of a gene with its module's centre.">
            <validator type="in_range" min="0" max="1" exclude_min="true" exclude_max="true"/>
        </param>
        <param name="fdr" type="float" value="0.05" min="0.001" label="False discovery rate" help="The false discovery rate over all gene sets.">
            <validator type="in_range" max="0.5"/>
        </param>
        <param name="max_modules" type="integer" value="10" min="1" label="Most modules" help="How many of the strongest modules to keep."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="pathway-map_go_cc-gmt.h5ad" ftype="h5ad"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "expression-modules"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Find modules of genes that rise and fall together (EEM).

In each gene set, the largest subset of genes near a common centre is tested against random sets.
A module's activity is the mean of its standardised genes.

Writes the tables ``modules`` and ``module-activities``. The second exports as a clinical table, so
that a module can be the outcome of another analysis.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve pathway-map** with *Gene sets* ``go_cc.gmt``.
4. Run **pathsieve expression-modules**.

In a recipe typed as text, the last step is::

    expression-modules

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Niida834,
    author = {{Niida A, Smith AD, Imoto S, Aburatani H, Zhang MQ, Akiyama T}},
    year = {2009},
    title = {{Gene set-based module discovery in the breast cancer transcriptome. BMC Bioinformatics 10:71}},
    doi = {10.1186/1471-2105-10-71}
}
        ]]></citation>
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
