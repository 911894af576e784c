<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_simulate" name="pathsieve simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>simulate a cohort whose truth is known</description>
    <macros>
        <import>macros.xml</import>
        <xml name="imbalance_field">
            <param name="imbalance" type="text" optional="true" label="Class sizes" help="Class sizes, as 60:40, 70:30 or 80:20; noise and genotypes take any ratio. By default 60:40 for gxe-1, and otherwise 80:20.">
                <expand macro="unchanged"/>
            </param>
        </xml>
        <xml name="strength_field">
            <param name="strength" type="float" value="1.0" label="Strength of the effects" help="Multiplies every true coefficient. The papers' weaker variants are 0.5.">
                <validator type="in_range" min="0" max="1000" exclude_min="true" exclude_max="true"/>
            </param>
        </xml>
        <xml name="interactions_field">
            <param name="interactions" type="boolean" checked="true" label="Include interactions" help="Give the outcome its six interactions, or main effects only."/>
        </xml>
        <xml name="spread_field">
            <param name="spread" type="float" value="" optional="true" label="Spread of the genes" help="Standard deviation of the genes' logarithms, the paper's c. By default it gives &quot;Class sizes&quot;.">
                <validator type="in_range" min="0" max="10" exclude_min="true" exclude_max="true"/>
            </param>
        </xml>
        <xml name="features_field">
            <param name="features" type="integer" value="" min="5" optional="true" label="Features" help="Number of genes. By default 500, but 150 for copy-number, whose paper also has 500. For genotypes, the number of SNPs: 3,000 by default.">
                <validator type="in_range" max="1000000"/>
            </param>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve simulate
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <conditional name="design_options">
            <param name="design" type="select" label="Design" help="gxe: a binary outcome with gene-environment interactions. gxg: a continuous one with gene-gene interactions. In simulation 1 pathways vary in size, and in 2 they do not. copy-number: driver genes that follow copy number. genotypes: a case-control study of SNPs in LD, with missing calls and an X chromosome. survival: years to an event that two pathways, age and stage predict. classes: four subtypes of unequal size, three marked by a pathway. assays: a binary outcome that genes and proteins predict, beside an assay of noise. noise: nothing predicts the outcome.">
                <option value="gxe-1" selected="true">gxe-1</option>
                <option value="gxe-2">gxe-2</option>
                <option value="gxg-1">gxg-1</option>
                <option value="gxg-2">gxg-2</option>
                <option value="copy-number">copy-number</option>
                <option value="genotypes">genotypes</option>
                <option value="survival">survival</option>
                <option value="classes">classes</option>
                <option value="assays">assays</option>
                <option value="noise">noise</option>
            </param>
            <when value="gxe-1">
                <expand macro="imbalance_field"/>
                <expand macro="strength_field"/>
                <expand macro="interactions_field"/>
                <section name="tuning" title="Advanced options for gxe-1" expanded="false">
                    <expand macro="spread_field"/>
                </section>
            </when>
            <when value="gxe-2">
                <expand macro="imbalance_field"/>
                <expand macro="strength_field"/>
                <expand macro="interactions_field"/>
                <section name="tuning" title="Advanced options for gxe-2" expanded="false">
                    <expand macro="spread_field"/>
                </section>
            </when>
            <when value="gxg-1">
                <expand macro="strength_field"/>
                <expand macro="interactions_field"/>
            </when>
            <when value="gxg-2">
                <expand macro="strength_field"/>
                <expand macro="interactions_field"/>
            </when>
            <when value="copy-number">
                <expand macro="strength_field"/>
                <expand macro="features_field"/>
                <param name="correlation" type="float" value="0.5" min="0" label="Correlation of neighbouring genes" help="Correlation of neighbouring genes. The paper has 0.5 and 0.9.">
                    <validator type="in_range" max="0.999"/>
                </param>
                <param name="driver_fraction" type="float" value="0.1" label="Share of driver genes" help="Share of genes that follow copy number and affect the outcome. The paper has 0.1, 0.25, 0.5.">
                    <validator type="in_range" min="0" max="1" exclude_min="true" exclude_max="true"/>
                </param>
                <section name="tuning" title="Advanced options for copy-number" expanded="false">
                    <param name="cis_only" type="boolean" checked="false" label="Drivers follow only their own copy number" help="Let each driver follow its own copy number, not the sum over all drivers that the paper prints."/>
                </section>
            </when>
            <when value="genotypes">
                <expand macro="imbalance_field"/>
                <expand macro="strength_field"/>
                <expand macro="features_field"/>
            </when>
            <when value="survival">
                <expand macro="strength_field"/>
                <expand macro="features_field"/>
            </when>
            <when value="classes">
                <expand macro="strength_field"/>
                <expand macro="features_field"/>
            </when>
            <when value="assays">
                <expand macro="strength_field"/>
                <expand macro="features_field"/>
            </when>
            <when value="noise">
                <expand macro="imbalance_field"/>
                <expand macro="features_field"/>
                <param name="outcome_type" type="select" label="Outcome type" help="The kind of outcome.">
                    <option value="binary" selected="true">binary</option>
                    <option value="continuous">continuous</option>
                    <option value="survival">survival</option>
                    <option value="multiclass">multiclass</option>
                </param>
            </when>
        </conditional>
        <param name="samples" type="integer" value="" min="10" optional="true" label="Samples" help="Training and test samples together. By default the paper's 400, 120 for copy-number, and 1,116 for genotypes.">
            <validator type="in_range" max="1000000"/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Simulated cohort from ${tool.name}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="design_options">
                <param name="design" value="gxe-1"/>
                <param name="imbalance" value="70:30"/>
            </conditional>
            <section name="advanced">
                <param name="seed" value="1"/>
            </section>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "simulate"'/>
                    <has_text text='"design": "gxe-1"'/>
                    <has_text text='"imbalance": "70:30"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Simulate a cohort whose truth is known.

The file has its study design and pathways attached, so it is ready for pathsieve split or pathsieve cross-validate.
Each "Random seed" gives a fresh replicate. The true terms are stored as the table ``truth``, which no method
reads; pathsieve evaluate reports how many of them were recovered.

**Output**

- simulated cohort

Click a result's name in the history for a summary and any warnings. Give it to pathsieve run.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Run **pathsieve simulate** with *Design* ``gxe-1``, *Class sizes* ``70:30``.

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
@misc{Wang227,
    author = {{Wang JH, Lu HC, Wu ZH, Chang TC}},
    year = {2025},
    title = {{Frontiers in Bioscience (Landmark) 30, 43294}},
    doi = {10.31083/FBL43294}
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
