<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_clump" name="pathsieve clump" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>test each SNP for association, and keep one from each block of linked hits</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve clump
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have genotypes, and an outcome."/>
        <param name="p1" type="float" value="0.0001" min="1e-300" label="Index p-value" help="The largest p-value of an index SNP.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="p2" type="float" value="0.01" min="0" label="Member p-value" help="The largest p-value at which a clumped SNP is listed. It does not change which SNPs are kept.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="r2" type="float" value="0.5" min="0" label="LD threshold (r2)" help="The least LD with the index SNP, from haplotype frequencies, at which a SNP joins its clump.">
            <validator type="in_range" max="1"/>
        </param>
        <param name="kb" type="float" value="250.0" min="0.001" label="Window (kb)" help="A clump takes SNPs that are less than this many kilobases from its index SNP.">
            <validator type="in_range" max="1000000"/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Dataset from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="simulate_genotypes_300_300_split_snp-qc.h5ad" ftype="h5ad"/>
            <param name="p1" value="0.0001"/>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "clump"'/>
                    <has_text text='"p1": 0.0001'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Test each SNP for association, and keep one from each block of linked hits.

The test is adjusted for the covariates, and uses the real training samples, one from each group.
For a binary outcome it is a score test with saddlepoint tails, which stays calibrated when cases
are few; for many classes, the same for each against the rest; for a continuous outcome, the t-test;
and for survival, a test of the hazard ratio. Clumps are formed as PLINK 1.9 forms them, and only
their index SNPs stay candidates. If no SNP passes, models get the covariates alone.

Writes the feature columns ``candidate``, ``p_value`` and ``log10_p``, and the tables ``association``
and ``clumps``.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Run **pathsieve simulate** with *Design* ``genotypes``, *Samples* ``300``, *Features* ``300``.
2. Run **pathsieve split**.
3. Run **pathsieve snp-qc**.
4. Run **pathsieve clump** with *Index p-value* ``0.0001``.

In a recipe typed as text, the last step is::

    clump --p1 0.0001

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{ztornaci904,
    author = {{Öztornaci RO, Syed H, Morris AP, Taşdelen B}},
    year = {2023},
    title = {{The use of class imbalanced learning methods on ULSAM data to predict the case-control status in genome-wide association studies. Journal of Big Data}},
    doi = {10.1186/s40537-023-00853-x}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Dey894,
    author = {{Dey R, Schmidt EM, Abecasis GR, Lee S}},
    year = {2017},
    title = {{A fast and accurate algorithm to test for binary phenotypes and its application to PheWAS. American Journal of Human Genetics 101, 37-49}},
    doi = {10.1016/j.ajhg.2017.05.014}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Chang571,
    author = {{Chang CC and others}},
    year = {2015},
    title = {{Second-generation PLINK: rising to the challenge of larger and richer datasets. GigaScience 4, 7}},
    doi = {10.1186/s13742-015-0047-8}
}
        ]]></citation>
    </citations>
</tool>
