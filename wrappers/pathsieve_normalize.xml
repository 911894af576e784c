<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_normalize" name="pathsieve normalize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>put the features on another scale</description>
    <macros>
        <import>macros.xml</import>
        <xml name="pseudocount_field">
            <param name="pseudocount" type="float" value="1.0" label="Pseudocount" help="Added before the logarithm.">
                <validator type="in_range" min="0" exclude_min="true"/>
            </param>
        </xml>
        <xml name="check_scale_field">
            <param name="check_scale" type="boolean" checked="true" label="Check the scale first" help="Stop if the values do not look like what the method takes, as when they are logarithms already. Turn it off for unlogged values that are all small, such as ratios."/>
        </xml>
        <xml name="min_count_field">
            <param name="min_count" type="float" value="10.0" min="0" label="Reads of an expressed gene" help="A gene counts as expressed in a sample that has this many reads of it, at the median library's depth. 0 keeps every gene."/>
        </xml>
        <xml name="min_share_field">
            <param name="min_share" type="float" value="0.1" min="0" label="Share of samples that express a gene" help="Keep the genes that are expressed in this share of the training samples. Lower it if your rarest class is smaller.">
                <validator type="in_range" max="1"/>
            </param>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve normalize
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step."/>
        <conditional name="method_options">
            <param name="method" type="select" label="Method" help="tmm turns raw counts into log counts per million, and log2 suits TPM and intensities; auto gives each assay whichever it needs. batch evens out batches or studies. z-score and min-max scale each feature by the training samples, and rank works within each sample. none vouches for the present scale.">
                <option value="log2" selected="true">log2</option>
                <option value="tmm">tmm</option>
                <option value="auto">auto</option>
                <option value="batch">batch</option>
                <option value="cpm">cpm</option>
                <option value="z-score">z-score</option>
                <option value="min-max">min-max</option>
                <option value="rank">rank</option>
                <option value="none">none</option>
            </param>
            <when value="log2">
                <expand macro="pseudocount_field"/>
                <section name="tuning" title="Advanced options for log2" expanded="false">
                    <expand macro="check_scale_field"/>
                </section>
            </when>
            <when value="tmm">
                <expand macro="min_count_field"/>
                <expand macro="min_share_field"/>
                <section name="tuning" title="Advanced options for tmm" expanded="false">
                    <expand macro="check_scale_field"/>
                </section>
            </when>
            <when value="auto">
                <expand macro="pseudocount_field"/>
                <expand macro="min_count_field"/>
                <expand macro="min_share_field"/>
            </when>
            <when value="batch">
                <conditional name="columns">
                    <param name="columns_by" type="select" label="How to name columns" help="The lists hold the dataset's sample columns. For anything else, type the names.">
                        <option value="list" selected="true">Pick from a list</option>
                        <option value="names">Type their names</option>
                    </param>
                    <when value="list">
                        <param name="batch" type="select" optional="true" label="Batch column" help="The clinical column that names each sample's batch or study.">
                            <expand macro="sample_columns"/>
                        </param>
                    </when>
                    <when value="names">
                        <param name="batch" type="text" optional="true" label="Batch column" help="The clinical column that names each sample's batch or study.">
                            <expand macro="unchanged"/>
                        </param>
                    </when>
                </conditional>
            </when>
            <when value="cpm">
                <section name="tuning" title="Advanced options for cpm" expanded="false">
                    <expand macro="check_scale_field"/>
                </section>
            </when>
            <when value="z-score"/>
            <when value="min-max"/>
            <when value="rank"/>
            <when value="none"/>
        </conditional>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split.h5ad" ftype="h5ad"/>
            <conditional name="method_options">
                <param name="method" value="z-score"/>
            </conditional>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "normalize"'/>
                    <has_text text='"method": "z-score"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Put the features on another scale.

Each assay is treated by itself: log2, tmm and cpm pass over one that does not need them, and stop
if none does. Whatever is learned, such as TMM's reference sample or a batch's means, comes from the
training samples and never from the outcome. Missing values stay missing.

A batch that training never saw is corrected by its own samples if it has at least 10, and is
otherwise left as it is.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve normalize** with *Method* ``z-score``.

In a recipe typed as text, the last step is::

    normalize --method z-score

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Robinson952,
    author = {{Robinson MD, Oshlack A}},
    year = {2010},
    title = {{A scaling normalization method for differential expression analysis of RNA-seq data. Genome Biology 11, R25}},
    doi = {10.1186/gb-2010-11-3-r25}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Johnson52,
    author = {{Johnson WE, Li C, Rabinovic A}},
    year = {2007},
    title = {{Adjusting batch effects in microarray expression data using empirical Bayes methods. Biostatistics 8, 118-127}},
    doi = {10.1093/biostatistics/kxj037}
}
        ]]></citation>
    </citations>
</tool>
