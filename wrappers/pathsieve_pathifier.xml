<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_pathifier" name="pathsieve pathifier" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>replace the genes by one score for each pathway</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve pathifier
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have gene sets, and values on a log scale."/>
        <conditional name="method_options">
            <param name="method" type="select" label="Method" help="curve: a sample's place, from 0 to 1, along a principal curve that starts at the reference class. mean: the mean of the pathway's standardised genes.">
                <option value="curve" selected="true">curve</option>
                <option value="mean">mean</option>
            </param>
            <when value="curve">
                <param name="reference" type="text" optional="true" label="Reference class" help="The class that deregulation is measured from: a label of the outcome, COLUMN=LABEL for another clinical column, or none. It can be left out if a class has a name like normal or control, or if the outcome has no classes. auto takes such a class, or else the negative one.">
                    <expand macro="unchanged"/>
                </param>
                <param name="zero" type="select" label="Zero of the score" help="Measure from the curve's end, as R does, or both ways from the reference class's centroid.">
                    <option value="end" selected="true">end</option>
                    <option value="centroid">centroid</option>
                </param>
                <param name="stability" type="select" label="Search for noisy components" help="The search for noisy components to drop. fast refits coarse curves and abandons candidates that fall behind. exhaustive refits every candidate on every subsample, as R does.">
                    <option value="fast" selected="true">fast</option>
                    <option value="exhaustive">exhaustive</option>
                    <option value="off">off</option>
                </param>
                <section name="tuning" title="Advanced options for curve" expanded="false">
                    <param name="attempts" type="integer" value="100" min="2" label="Subsamples for stability" help="Subsamples on which stability is measured.">
                        <validator type="in_range" max="1000"/>
                    </param>
                    <conditional name="min_sd_given">
                        <param name="min_sd_choice" type="select" label="Floor on a gene's SD" help="A floor on the reference class's SD, by which each gene is divided. auto is half the genes' median SD, and so suits any scale. R's is 0.4, for log2 microarrays.">
                            <option value="auto" selected="true">auto</option>
                            <option value="other">a number that I type</option>
                        </param>
                        <when value="auto"/>
                        <when value="other">
                            <param name="min_sd" type="float" value="" min="1e-12" label="Floor on a gene's SD: the number"/>
                        </when>
                    </conditional>
                    <param name="min_expression" type="float" value="" optional="true" label="Floor on expression" help="Raise lower values to this one. By default none is raised. R's is 4, for log2 microarrays."/>
                    <param name="vertices" type="integer" value="128" min="16" label="Most vertices" help="Most vertices in a curve. R has one for each sample.">
                        <validator type="in_range" max="5000"/>
                    </param>
                </section>
            </when>
            <when value="mean"/>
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
            <param name="input" value="split_pathway-map_go_cc-gmt_8.h5ad" ftype="h5ad"/>
            <conditional name="method_options">
                <param name="reference" value="normal"/>
            </conditional>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "pathifier"'/>
                    <has_text text='"reference": "normal"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Replace the genes by one score for each pathway.

Scaling, components and curves are learned from the training rows and then frozen, so a held-out
or new sample gets the same score alone as in a batch. After a screen, only the pathways that it
selected are scored.

Writes the tables ``pathway-scores``, ``skipped-pathways`` and, for curves, ``pathway-curves``.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve pathway-map** with *Gene sets* ``go_cc.gmt``, *Largest set* ``8``.
5. Run **pathsieve pathifier** with *Reference class* ``normal``.

In a recipe typed as text, the last step is::

    pathifier --reference normal

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Drier616,
    author = {{Drier, Sheffer and Domany}},
    year = {2013},
    title = {{Pathway-based personalized analysis of cancer. PNAS 110:6388}},
    doi = {10.1073/pnas.1219651110}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Hastie611,
    author = {{Hastie and Stuetzle}},
    year = {1989},
    title = {{Principal curves. JASA 84:502}},
    doi = {10.1080/01621459.1989.10478797}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Zhang120,
    author = {{Zhang Q, Wei Y, Hou J, Li H, Zhong Z}},
    year = {2024},
    title = {{AEGAN-Pathifier: a data augmentation method to improve cancer classification for imbalanced gene expression data. BMC Bioinformatics 25, 392}},
    doi = {10.1186/s12859-024-06013-z}
}
        ]]></citation>
    </citations>
</tool>
