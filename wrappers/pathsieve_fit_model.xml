<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<tool id="pathsieve_fit_model" name="pathsieve fit-model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@">
    <description>tune and fit a predictor, and predict the held-out samples</description>
    <macros>
        <import>macros.xml</import>
        <xml name="l1_ratio_field">
            <param name="l1_ratio" type="float" value="0.5" min="0.01" label="L1 ratio" help="The lasso's share of the elastic net's penalty; the rest is ridge.">
                <validator type="in_range" max="1"/>
            </param>
        </xml>
        <xml name="trees_field">
            <param name="trees" type="text" optional="true" label="Trees" help="Numbers of trees to try. By default 500 for forests, and 5 to 200 for boosting. Give whole numbers with commas between them.">
                <validator type="regex" message="Give whole numbers with commas between them.">^( *(-?\d+) *(,|$))*$</validator>
            </param>
        </xml>
        <xml name="split_features_field">
            <param name="split_features" type="text" optional="true" label="Split features" help="Numbers of terms drawn for each split (mtry) to try. By default 1/2, 1 and 2 times the square root of the number of terms, or for a continuous outcome 1/12, 1/6 and 1/3 of them. Give whole numbers with commas between them.">
                <validator type="regex" message="Give whole numbers with commas between them.">^( *(-?\d+) *(,|$))*$</validator>
            </param>
        </xml>
        <xml name="min_leaf_field">
            <param name="min_leaf" type="integer" value="" min="1" optional="true" label="Smallest leaf" help="The fewest rows in a leaf. By default 5, but 1 in a forest for classes."/>
        </xml>
        <xml name="learning_rate_field">
            <param name="learning_rate" type="float" value="0.1" min="0.0001" label="Learning rate" help="The share of each tree that boosting adds.">
                <validator type="in_range" max="1"/>
            </param>
        </xml>
        <xml name="bootstraps_field">
            <param name="bootstraps" type="integer" value="500" min="10" label="Bootstraps" help="Bootstrap fits in each of the two stages. The first gets more if terms would be drawn too seldom.">
                <validator type="in_range" max="100000"/>
            </param>
        </xml>
        <xml name="q1_field">
            <param name="q1" type="integer" value="" min="1" optional="true" label="Terms in a first-stage fit" help="Terms drawn for each fit of the first stage. Tuned by default."/>
        </xml>
        <xml name="q2_field">
            <param name="q2" type="integer" value="" min="1" optional="true" label="Terms in a second-stage fit" help="Terms drawn for each fit of the second stage. Tuned by default."/>
        </xml>
        <xml name="coefficient_cutoff_field">
            <param name="coefficient_cutoff" type="float" value="" min="0" optional="true" label="Coefficient cutoff" help="Drop terms whose mean coefficient for each SD is at most this. By default 1/n, for a continuous outcome times the inner folds' root mean squared error."/>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <expand macro="stdio"/>
    <expand macro="version_command"/>
    <command><![CDATA[
pathsieve fit-model
    '$input'
    --galaxy-form '$form'
    @THREADS@
    --seed $advanced.seed
    --output output.h5ad
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <param name="input" type="data" format="h5ad" label="Dataset" help="The output of pathsieve import, or of any later step. It must have an outcome, and values on a log scale."/>
        <conditional name="model_options">
            <param name="model" type="select" label="Model" help="The kind of predictor.">
                <option value="adaptive-lasso">adaptive-lasso: the lasso, with less penalty on the terms that ridge finds strong</option>
                <option value="blend">blend: the sieve averaged with three ridges, in one equation. It usually predicts best</option>
                <option value="elastic-net">elastic-net: the elastic net, which keeps correlated terms together</option>
                <option value="extra-trees">extra-trees: extremely randomised trees: the mean of deep trees that cut at random places</option>
                <option value="generalized-ridge">generalized-ridge: ridge regression with half the penalty on terms that are strong by themselves</option>
                <option value="gradient-boosting">gradient-boosting: gradient boosting: shallow trees, each fitted to the errors of those before</option>
                <option value="gridge-adaptive-lasso">gridge-adaptive-lasso: the lasso, with less penalty on the terms that generalized ridge finds strong</option>
                <option value="knn">knn: the mean outcome of the k nearest training rows. The model is made of patients' rows</option>
                <option value="lasso">lasso: the lasso, which keeps a few terms</option>
                <option value="lda">lda: linear discriminant analysis, with a shrunken covariance so that terms may outnumber samples</option>
                <option value="lightgbm">lightgbm: LightGBM: gradient boosting on binned values, with trees grown leaf by leaf</option>
                <option value="logistic">logistic: logistic regression for few terms: maximum likelihood, or Firth's if they separate the classes</option>
                <option value="mlp">mlp: multilayer perceptron: a neural network with one hidden layer</option>
                <option value="random-elastic-net">random-elastic-net: the random lasso with elastic nets. After pathsieve copy-number-score, it favours likely driver genes</option>
                <option value="random-forest">random-forest: random forest: the mean of deep trees, each grown on a bootstrap sample</option>
                <option value="random-lasso">random-lasso: the mean of many lassos on resampled rows and terms, with each term's selection frequency</option>
                <option value="ridge" selected="true">ridge: ridge regression, which keeps every term and shrinks them all</option>
                <option value="sieve">sieve: the sieve: a few pathways or genes that stand out from a faint effect of all genes</option>
                <option value="svm">svm: support vector machine, or support vector regression for a continuous outcome</option>
            </param>
            <when value="adaptive-lasso"/>
            <when value="blend"/>
            <when value="elastic-net">
                <expand macro="l1_ratio_field"/>
            </when>
            <when value="extra-trees">
                <section name="tuning" title="Advanced options for extra-trees" expanded="false">
                    <expand macro="trees_field"/>
                    <expand macro="split_features_field"/>
                    <expand macro="min_leaf_field"/>
                </section>
            </when>
            <when value="generalized-ridge">
                <section name="tuning" title="Advanced options for generalized-ridge" expanded="false">
                    <param name="ridge_tuning" type="select" label="Ridge tuning" help="How generalized ridge chooses its penalty. gcv is the published way, for continuous outcomes; it overfits after a filter or screen, which folds do again. auto is gcv where that is safe.">
                        <option value="auto" selected="true">auto</option>
                        <option value="gcv">gcv</option>
                        <option value="folds">folds</option>
                    </param>
                </section>
            </when>
            <when value="gradient-boosting">
                <section name="tuning" title="Advanced options for gradient-boosting" expanded="false">
                    <expand macro="trees_field"/>
                    <param name="depth" type="text" optional="true" label="Depth" help="Depths of tree to try. By default 1 and 3. Give whole numbers with commas between them.">
                        <validator type="regex" message="Give whole numbers with commas between them.">^( *(-?\d+) *(,|$))*$</validator>
                    </param>
                    <expand macro="learning_rate_field"/>
                    <expand macro="min_leaf_field"/>
                    <param name="subsample" type="float" value="0.5" min="0.05" label="Share of rows" help="The share of the rows that each tree sees.">
                        <validator type="in_range" max="1"/>
                    </param>
                </section>
            </when>
            <when value="gridge-adaptive-lasso"/>
            <when value="knn">
                <section name="tuning" title="Advanced options for knn" expanded="false">
                    <param name="neighbors" type="text" optional="true" label="Neighbours" help="Numbers of neighbours to try. By default 1 to 50. Give whole numbers with commas between them.">
                        <validator type="regex" message="Give whole numbers with commas between them.">^( *(-?\d+) *(,|$))*$</validator>
                    </param>
                </section>
            </when>
            <when value="lasso"/>
            <when value="lda">
                <section name="tuning" title="Advanced options for lda" expanded="false">
                    <param name="shrinkage" type="text" optional="true" label="Shrinkage" help="How far to shrink the covariance, from 0 (classical LDA) to 1. By default seven values. Give numbers with commas between them.">
                        <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
                    </param>
                </section>
            </when>
            <when value="lightgbm">
                <section name="tuning" title="Advanced options for lightgbm" expanded="false">
                    <expand macro="trees_field"/>
                    <param name="leaves" type="text" optional="true" label="Leaves" help="Leaves a tree to try. By default 3 and 12. Give whole numbers with commas between them.">
                        <validator type="regex" message="Give whole numbers with commas between them.">^( *(-?\d+) *(,|$))*$</validator>
                    </param>
                    <expand macro="learning_rate_field"/>
                    <expand macro="min_leaf_field"/>
                </section>
            </when>
            <when value="logistic"/>
            <when value="mlp">
                <section name="tuning" title="Advanced options for mlp" expanded="false">
                    <param name="hidden_units" type="text" optional="true" label="Hidden units" help="Sizes of the hidden layer to try. By default 16. Give whole numbers with commas between them.">
                        <validator type="regex" message="Give whole numbers with commas between them.">^( *(-?\d+) *(,|$))*$</validator>
                    </param>
                    <param name="weight_decay" type="text" optional="true" label="Weight decay" help="Penalties on the squared weights to try. By default 1, 4, 16 and 64. Give numbers with commas between them.">
                        <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
                    </param>
                </section>
            </when>
            <when value="random-elastic-net">
                <expand macro="l1_ratio_field"/>
                <expand macro="bootstraps_field"/>
                <section name="tuning" title="Advanced options for random-elastic-net" expanded="false">
                    <param name="tune_l1_ratio" type="boolean" checked="false" label="Tune the L1 ratio" help="Choose the L1 ratio from 0.2, 0.5 and 0.8 instead."/>
                    <expand macro="q1_field"/>
                    <expand macro="q2_field"/>
                    <expand macro="coefficient_cutoff_field"/>
                </section>
            </when>
            <when value="random-forest">
                <section name="tuning" title="Advanced options for random-forest" expanded="false">
                    <expand macro="trees_field"/>
                    <expand macro="split_features_field"/>
                    <expand macro="min_leaf_field"/>
                    <param name="out_of_bag" type="boolean" checked="false" label="Tune by out-of-bag error" help="Tune the forest by out-of-bag error on the real rows. Inner folds still calibrate it."/>
                </section>
            </when>
            <when value="random-lasso">
                <expand macro="bootstraps_field"/>
                <section name="tuning" title="Advanced options for random-lasso" expanded="false">
                    <expand macro="q1_field"/>
                    <expand macro="q2_field"/>
                    <expand macro="coefficient_cutoff_field"/>
                </section>
            </when>
            <when value="ridge"/>
            <when value="sieve"/>
            <when value="svm">
                <param name="kernel" type="select" label="Kernel" help="The SVM's kernel. A radial model is made of patients' rows; a linear one has coefficients.">
                    <option value="radial" selected="true">radial</option>
                    <option value="linear">linear</option>
                </param>
                <section name="tuning" title="Advanced options for svm" expanded="false">
                    <param name="cost" type="text" optional="true" label="Cost" help="Costs to try. By default 0.1, 1, 10 and 100; for the linear kernel, these and 0.01, over the number of terms. Give numbers with commas between them.">
                        <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
                    </param>
                    <param name="gamma" type="text" optional="true" label="Gamma" help="Values of the radial kernel's gamma to try. By default 1/16 to 4, over the number of terms. Give numbers with commas between them.">
                        <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
                    </param>
                    <param name="epsilon" type="text" optional="true" label="Epsilon" help="Sizes of error that regression ignores, in SDs of the outcome. By default 0.1 and 0.5. Give numbers with commas between them.">
                        <validator type="regex" message="Give numbers with commas between them.">^( *(-?[\d.]+([eE][-+]?\d+)?) *(,|$))*$</validator>
                    </param>
                </section>
            </when>
        </conditional>
        <conditional name="threshold_given">
            <param name="threshold_choice" type="select" label="Class threshold" help="The probability above which a sample is called positive: a number, the training prevalence, or the cut with the best F1 or balanced accuracy on inner predictions.">
                <option value="prevalence" selected="true">prevalence</option>
                <option value="f1">f1</option>
                <option value="balanced-accuracy">balanced-accuracy</option>
                <option value="other">a number that I type</option>
            </param>
            <when value="prevalence"/>
            <when value="f1"/>
            <when value="balanced-accuracy"/>
            <when value="other">
                <param name="threshold" type="float" value="" min="0" label="Class threshold: the number">
                    <validator type="in_range" max="1"/>
                </param>
            </when>
        </conditional>
        <param name="horizon" type="float" value="" optional="true" label="Survival horizon" help="For survival, the time at which each patient's chance of surviving is given, in the unit of the follow-up times. By default a round time near the median follow-up.">
            <validator type="in_range" min="0" exclude_min="true"/>
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="inner_folds" type="integer" value="5" min="2" label="Inner folds" help="Folds for tuning and calibration.">
                <validator type="in_range" max="100"/>
            </param>
            <param name="seed" type="integer" value="0" label="Random seed" help="The same seed and input give the same result."/>
        </section>
    </inputs>
    <outputs>
        <data name="output" format="h5ad" from_work_dir="output.h5ad" label="Fitted model from ${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="input" value="split_impute_prefilter_200.h5ad" ftype="h5ad"/>
            <conditional name="model_options">
                <param name="model" value="ridge"/>
            </conditional>
            <output name="output" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs,var,uns/pathsieve/steps"/>
                    <has_text text='"tool": "fit-model"'/>
                    <has_text text='"model": "ridge"'/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="(^|\s)--[a-z]" negate="true"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tune and fit a predictor, and predict the held-out samples.

The model takes the covariates, the selected features and the selected interactions. It is tuned
on inner folds in which the earlier filters, screens and samplers are done again. After
resampling, probabilities are recalibrated on real samples. For survival, each sample gets its chance
of surviving to the horizon, and a risk group.

Writes the tables ``predictions``, ``coefficients`` (or ``importances``) and ``tuning``. ``selected`` then
marks the features that the model uses.

**Choices for Model**

adaptive-lasso
    The lasso, with less penalty on the terms that ridge finds strong.

blend
    The sieve averaged with three ridges, in one equation. It usually predicts best.

elastic-net
    The elastic net, which keeps correlated terms together.

extra-trees
    Extremely randomised trees: the mean of deep trees that cut at random places.

    For binary and multiclass and continuous outcomes.

generalized-ridge
    Ridge regression with half the penalty on terms that are strong by themselves.

    For binary and continuous and survival outcomes.

gradient-boosting
    Gradient boosting: shallow trees, each fitted to the errors of those before.

    For binary and multiclass and continuous outcomes.

gridge-adaptive-lasso
    The lasso, with less penalty on the terms that generalized ridge finds strong.

    For binary and continuous and survival outcomes.

knn
    The mean outcome of the k nearest training rows. The model is made of patients' rows.

    For binary and multiclass and continuous outcomes.

lasso
    The lasso, which keeps a few terms.

lda
    Linear discriminant analysis, with a shrunken covariance so that terms may outnumber samples.

    For binary and multiclass outcomes.

lightgbm
    LightGBM: gradient boosting on binned values, with trees grown leaf by leaf.

    For binary and multiclass and continuous outcomes.

logistic
    Logistic regression for few terms: maximum likelihood, or Firth's if they separate the classes.

    For binary outcomes.

mlp
    Multilayer perceptron: a neural network with one hidden layer.

    For binary and multiclass and continuous outcomes.

random-elastic-net
    The random lasso with elastic nets. After pathsieve copy-number-score, it favours likely driver genes.

    For binary and continuous outcomes.

random-forest
    Random forest: the mean of deep trees, each grown on a bootstrap sample.

    For binary and multiclass and continuous outcomes.

random-lasso
    The mean of many lassos on resampled rows and terms, with each term's selection frequency.

    For binary and continuous outcomes.

ridge
    Ridge regression, which keeps every term and shrinks them all.

sieve
    The sieve: a few pathways or genes that stand out from a faint effect of all genes.

svm
    Support vector machine, or support vector regression for a continuous outcome.

    For binary and multiclass and continuous outcomes.

**Output**

- fitted model

Click a result's name in the history for a summary and any warnings. Give it to pathsieve report to read it, to pathsieve cross-validate as the recipe to score it, or to pathsieve predict.

A dataset (h5ad) is made for the next pathsieve tool. To read one, use **pathsieve info**, **pathsieve export** or **pathsieve report**.

**Example**

1. Get the files with **pathsieve example**.
2. Run **pathsieve import** with *Expression values* ``expression.tsv.gz``, *Clinical table* ``clinical.tsv``, *Outcome column* ``tissue``, *Positive class* ``tumor``, *Covariates* ``age,bmi``.
3. Run **pathsieve split**.
4. Run **pathsieve impute**.
5. Run **pathsieve prefilter** with *Features to keep* ``200``.
6. Run **pathsieve fit-model** with *Model* ``ridge``.

In a recipe typed as text, the last step is::

    fit-model --model ridge

@HELP@
    ]]></help>
    <citations>
        <citation type="bibtex"><![CDATA[
@misc{Platt791,
    author = {{Platt JC}},
    year = {1999},
    title = {{Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods. Advances in Large Margin Classifiers, 61-74}}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Zou859,
    author = {{Zou H}},
    year = {2006},
    title = {{The adaptive lasso and its oracle properties. Journal of the American Statistical Association 101:1418-1429}},
    doi = {10.1198/016214506000000735}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Wang435,
    author = {{Wang G, Sarkar A, Carbonetto P, Stephens M}},
    year = {2020},
    title = {{A simple new approach to variable selection in regression, with application to genetic fine mapping. Journal of the Royal Statistical Society B 82:1273-1300}},
    doi = {10.1111/rssb.12388}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Cui518,
    author = {{Cui R, Elzur RA, Kanai M, et al.}},
    year = {2024},
    title = {{Improving fine-mapping by modeling infinitesimal effects. Nature Genetics 56:162-169}},
    doi = {10.1038/s41588-023-01597-3}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Breiman34,
    author = {{Breiman L}},
    year = {1996},
    title = {{Stacked regressions. Machine Learning 24:49-64}},
    doi = {10.1007/BF00117832}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Zou778,
    author = {{Zou H, Hastie T}},
    year = {2005},
    title = {{Regularization and variable selection via the elastic net. Journal of the Royal Statistical Society B 67:301-320}},
    doi = {10.1111/j.1467-9868.2005.00503.x}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Geurts70,
    author = {{Geurts P, Ernst D, Wehenkel L}},
    year = {2006},
    title = {{Extremely randomized trees. Machine Learning 63:3}},
    doi = {10.1007/s10994-006-6226-1}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Yang390,
    author = {{Yang SP, Emura T}},
    year = {2017},
    title = {{A Bayesian approach with generalized ridge estimation for high-dimensional regression and testing. Communications in Statistics - Simulation and Computation 46:6083-6105}},
    doi = {10.1080/03610918.2016.1193195}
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
@misc{Friedman10,
    author = {{Friedman JH}},
    year = {2001},
    title = {{Greedy function approximation: a gradient boosting machine. Annals of Statistics 29:1189}},
    doi = {10.1214/aos/1013203451}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Tibshirani758,
    author = {{Tibshirani R}},
    year = {1996},
    title = {{Regression shrinkage and selection via the lasso. Journal of the Royal Statistical Society B 58:267-288}},
    doi = {10.1111/j.2517-6161.1996.tb02080.x}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Ke870,
    author = {{Ke G et al.}},
    year = {2017},
    title = {{LightGBM: a highly efficient gradient boosting decision tree. NeurIPS 30}}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Firth605,
    author = {{Firth D}},
    year = {1993},
    title = {{Bias reduction of maximum likelihood estimates. Biometrika 80:27}},
    doi = {10.1093/biomet/80.1.27}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Wang712,
    author = {{Wang S, Nan B, Rosset S, Zhu J}},
    year = {2011},
    title = {{Random lasso. Annals of Applied Statistics 5:468-485}},
    doi = {10.1214/10-AOAS377}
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
        <citation type="bibtex"><![CDATA[
@misc{Breiman955,
    author = {{Breiman L}},
    year = {2001},
    title = {{Random forests. Machine Learning 45:5}},
    doi = {10.1023/A:1010933404324}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Hoerl137,
    author = {{Hoerl AE, Kennard RW}},
    year = {1970},
    title = {{Ridge regression: biased estimation for nonorthogonal problems. Technometrics 12:55-67}},
    doi = {10.1080/00401706.1970.10488634}
}
        ]]></citation>
        <citation type="bibtex"><![CDATA[
@misc{Chang106,
    author = {{Chang CC, Lin CJ}},
    year = {2011},
    title = {{LIBSVM: a library for support vector machines. ACM TIST 2:27}},
    doi = {10.1145/1961189.1961199}
}
        ]]></citation>
    </citations>
</tool>
