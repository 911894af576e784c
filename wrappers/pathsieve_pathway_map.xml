<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_pathway_map" name="pathsieve pathway-map" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>attach gene sets to the features</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve pathway-map
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step."/>
        <param name="gene_sets_choice" type="select" multiple="true" optional="true" label="Gene sets choice" help="Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of your own in GMT or GMX format. By default, the sets that the dataset has already, or else Hallmark and Reactome." display="checkboxes">
            <option value="hallmark">hallmark</option>
            <option value="reactome">reactome</option>
            <option value="go-bp">go-bp</option>
            <option value="go-cc">go-cc</option>
            <option value="go-mf">go-mf</option>
        </param>
        <param name="gene_sets" type="data" format="tabular,txt,gz" multiple="true" optional="true" label="Gene sets: your own files" help="Used together with any that are chosen above."/>
        <param name="regions" type="data" format="bed,tabular,txt" optional="true" label="Gene regions" help="For genotypes, instead: gene regions in BED or PLINK's gene-list layout."/>
        <param name="min_size" type="integer" value="" min="1" optional="true" label="Smallest set" help="Fewest candidate features in a set; 5 by default."/>
        <param name="max_size" type="integer" value="" min="1" optional="true" label="Largest set" help="Most candidate features in a set; 500 by default."/>
        <param name="unmapped" type="select" label="Features in no set" help="Leave features that are in no set out of screens and tests, or make one set of them.">
            <option value="drop" selected="true">drop</option>
            <option value="group">group</option>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="flank_kb" type="float" value="0.0" min="0" label="Flank of a region (kb)" help="Kilobases added to each side of a region."/>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="cohort.h5ad" ftype="h5ad"/>
            <param name="gene_sets" value="go_cc.gmt"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "pathway-map"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Attach gene sets to the features.

Human gene sets come with pathsieve. They, and sets from a file, match features that are named by
current or previous symbols, Ensembl ids or Entrez ids; for other species, names must be the same on
both sides. A pathway gathers its genes from every assay.

Sizes count the genes that filters have left, and sets that have become identical are merged under
all their names. A file is kept inside the dataset.

Writes the table ``pathways``.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve pathway-map** with *Gene sets* ``go_cc.gmt``.

In a recipe typed as text, the last step is::

    pathway-map

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Liberzon192,
    author = {{Liberzon A, Birger C, Thorvaldsdóttir H, et al.}},
    year = {2015},
    title = {{The Molecular Signatures Database hallmark gene set collection. Cell Systems 1, 417-425}},
    doi = {10.1016/j.cels.2015.12.004}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Gillespie128,
    author = {{Gillespie M, Jassal B, Stephan R, et al.}},
    year = {2022},
    title = {{The Reactome pathway knowledgebase 2022. Nucleic Acids Research 50, D687-D692}},
    doi = {10.1093/nar/gkab1028}
}
        ]]></citation>
    </citations>
</tool>
