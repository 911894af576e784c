<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_enrich" name="pathsieve enrich" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>find the few gene sets that together explain the selected genes (MGSA)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve enrich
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
        <param name="background" type="select" label="Background genes" help="The genes that could have been selected: all that were left when the outcome was first used, or only those that passed every filter.">
            <option value="eligible" selected="true">eligible</option>
            <option value="candidates">candidates</option>
        </param>
        <param name="min_size" type="integer" value="" min="1" optional="true" label="Smallest set" help="Fewest background genes in a set. By default as in pathsieve pathway-map."/>
        <param name="max_size" type="integer" value="" min="1" optional="true" label="Largest set" help="Most background genes in a set. By default as in pathsieve pathway-map."/>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="sweeps" type="integer" value="" min="100" optional="true" label="Most sampling passes" help="The most passes over all sets in each of the 8 chains, which stop once every posterior is precise. By default from 20,000 for a few sets down to 1,000 for all of GO.">
                <validator type="in_range" max="10000000"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="Table of enrichment from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="input" value="prefilter_30.h5ad" ftype="h5ad"/>
            <param name="gene_sets" value="go_cc.gmt"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="2"/>
                    <has_n_columns min="2"/>
                </assert_contents>
            </output>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "enrich"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Find the few gene sets that together explain the selected genes (MGSA).

Each set gets the posterior probability that it is active. Sets compete for the genes, so of
several that overlap only the best is credited. A posterior above 0.5 is the usual call.

Writes the table ``enrichment``, for pathsieve export and pathsieve report.

**Output**

- table of enrichment
- dataset

Click a result's name in the history for a summary and any warnings. Open the table, or give the dataset to pathsieve report.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve prefilter** with *Features to keep* ``30``.
4. Run **pathsieve enrich** with *Gene sets* ``go_cc.gmt``.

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
        <citation type="bibtex"><![CDATA[
@misc{Bauer747,
    author = {{Bauer S, Gagneur J, Robinson PN}},
    year = {2010},
    title = {{GOing Bayesian: model-based gene set analysis of genome-scale data. Nucleic Acids Research 38:3523-3532}},
    doi = {10.1093/nar/gkq045}
}
        ]]></citation>
    </citations>
</tool>
