<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_resample" name="pathsieve resample" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>balance the classes among the training rows</description>
    <macros>
        <import>macros.xml</import>
        <xml name="neighbors_given_field">
            <conditional name="neighbors_given">
                <param name="neighbors_choice" type="select" label="Neighbours" help="Nearest neighbours to use. By default 5 for over-samplers, fewer if the minority is too small, and 3 for enn, allknn and near-miss. 'auto' tries 1 to 7 and keeps the best cross-validated F1 of a random forest.">
                    <option value="default" selected="true">the default</option>
                    <option value="auto">auto</option>
                    <option value="other">a whole number that I type</option>
                </param>
                <when value="default"/>
                <when value="auto"/>
                <when value="other">
                    <param name="neighbors" type="integer" value="" min="1" label="Neighbours: the whole number">
                        <validator type="in_range" max="100"/>
                    </param>
                </when>
            </conditional>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve resample
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have an outcome."/>
        <conditional name="method_options">
            <param name="method" type="select" label="Method" help="How to balance the classes.">
                <option value="adasyn">adasyn: add minority rows, most of them where the majority is near</option>
                <option value="aegan">aegan: add minority rows decoded from a GAN that is trained on an autoencoder's codes</option>
                <option value="allknn">allknn: repeat ENN with 1, 2, ... neighbours, stopping if the majority becomes the smaller class</option>
                <option value="borderline-smote">borderline-smote: SMOTE from only those minority rows that have mostly, but not only, majority rows around them</option>
                <option value="enn">enn: leave out majority rows that have a minority row among their nearest neighbours</option>
                <option value="near-miss">near-miss: keep only the majority rows that lie nearest to the minority, until the classes are equal</option>
                <option value="none">none: leave the training rows as they are</option>
                <option value="rus">rus: leave out majority rows at random, until the classes are equal</option>
                <option value="smote">smote: add minority rows on the lines between neighbouring ones, until the classes are equal</option>
                <option value="smote-enn">smote-enn: SMOTE, then leave out every row that has another class among its three nearest neighbours</option>
                <option value="smote-tomek" selected="true">smote-tomek: SMOTE, then leave out both rows of each pair of mutual nearest neighbours whose classes differ</option>
                <option value="svm-smote">svm-smote: add minority rows around the minority's support vectors, at the border between the classes</option>
                <option value="tomek">tomek: leave out the majority row of each pair of mutual nearest neighbours whose classes differ</option>
            </param>
            <when value="adasyn">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="aegan"/>
            <when value="allknn">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="borderline-smote">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="enn">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="near-miss">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="none"/>
            <when value="rus"/>
            <when value="smote">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="smote-enn">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="smote-tomek">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="svm-smote">
                <expand macro="neighbors_given_field"/>
            </when>
            <when value="tomek"/>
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
            <param name="input" value="split_impute_prefilter_200.h5ad" ftype="h5ad"/>
            <conditional name="method_options">
                <param name="method" value="smote-tomek"/>
            </conditional>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "resample"'/>
                    <has_text text='"method": "smote-tomek"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Balance the classes among the training rows.

Over-samplers add rows marked ``synthetic``, each a known mix of real parents. Under-samplers mark
rows ``excluded``, which leaves them out of fitting. Held-out rows are never touched, and p-values,
the prevalence and every score come from real rows only. Distances are Euclidean, over the
standardised selected features and covariates. With many classes, over-samplers bring every class
up to the largest, and under-samplers thin all but the smallest.

**Choices for Method**

adasyn
    Add minority rows, most of them where the majority is near.

    For binary and multiclass outcomes.

aegan
    Add minority rows decoded from a GAN that is trained on an autoencoder's codes.

    Needs the extra ``gan``. Training stops by itself, and the table ``synthetic-quality`` measures the
    new rows.

    For binary and multiclass outcomes.

allknn
    Repeat ENN with 1, 2, ... neighbours, stopping if the majority becomes the smaller class.

    For binary and multiclass outcomes.

borderline-smote
    SMOTE from only those minority rows that have mostly, but not only, majority rows around them.

    For binary and multiclass outcomes.

enn
    Leave out majority rows that have a minority row among their nearest neighbours.

    For binary and multiclass outcomes.

near-miss
    Keep only the majority rows that lie nearest to the minority, until the classes are equal.

    For binary and multiclass outcomes.

none
    Leave the training rows as they are.

    For binary and continuous and survival outcomes.

rus
    Leave out majority rows at random, until the classes are equal.

    For binary and multiclass outcomes.

smote
    Add minority rows on the lines between neighbouring ones, until the classes are equal.

    For binary and multiclass outcomes.

smote-enn
    SMOTE, then leave out every row that has another class among its three nearest neighbours.

    For binary and multiclass outcomes.

smote-tomek
    SMOTE, then leave out both rows of each pair of mutual nearest neighbours whose classes differ.

    For binary and multiclass outcomes.

svm-smote
    Add minority rows around the minority's support vectors, at the border between the classes.

    For binary and multiclass outcomes.

tomek
    Leave out the majority row of each pair of mutual nearest neighbours whose classes differ.

    For binary and multiclass outcomes.

**Output**

- dataset

Click a result's name in the history for a summary and any warnings.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve prefilter** with *Features to keep* ``200``.
6. Run **pathsieve resample** with *Method* ``smote-tomek``.

In a recipe typed as text, the last step is::

    resample --method smote-tomek

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{He614,
    author = {{He et al.}},
    year = {2008},
    title = {{ADASYN: adaptive synthetic sampling approach for imbalanced learning. IJCNN}},
    doi = {10.1109/IJCNN.2008.4633969}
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
        <citation type="bibtex"><![CDATA[
@misc{Tomek8,
    author = {{Tomek}},
    year = {1976},
    title = {{An experiment with the edited nearest-neighbor rule. IEEE TSMC 6:448}},
    doi = {10.1109/TSMC.1976.4309523}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Han808,
    author = {{Han et al.}},
    year = {2005},
    title = {{Borderline-SMOTE: a new over-sampling method in imbalanced data sets learning. Advances in Intelligent Computing, 878}},
    doi = {10.1007/11538059_91}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Lematre201,
    author = {{Lemaître et al.}},
    year = {2017},
    title = {{Imbalanced-learn: a Python toolbox to tackle the curse of imbalanced datasets in machine learning. JMLR 18(17):1}}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Wilson768,
    author = {{Wilson}},
    year = {1972},
    title = {{Asymptotic properties of nearest neighbor rules using edited data. IEEE TSMC 2:408}},
    doi = {10.1109/TSMC.1972.4309137}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Mani796,
    author = {{Mani and Zhang}},
    year = {2003},
    title = {{kNN approach to unbalanced data distributions: a case study involving information extraction. ICML Workshop on Learning from Imbalanced Datasets}}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Chawla923,
    author = {{Chawla et al.}},
    year = {2002},
    title = {{SMOTE: synthetic minority over-sampling technique. JAIR 16:321}},
    doi = {10.1613/jair.953}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Batista99,
    author = {{Batista et al.}},
    year = {2004},
    title = {{A study of the behavior of several methods for balancing machine learning training data. SIGKDD Explorations 6:20}},
    doi = {10.1145/1007730.1007735}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Nguyen499,
    author = {{Nguyen et al.}},
    year = {2011},
    title = {{Borderline over-sampling for imbalanced data classification. IJKESDP 3:4}},
    doi = {10.1504/IJKESDP.2011.039875}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Tomek784,
    author = {{Tomek}},
    year = {1976},
    title = {{Two modifications of CNN. IEEE TSMC 6:769}},
    doi = {10.1109/TSMC.1976.4309452}
}
        ]]></citation>
    </citations>
</tool>
