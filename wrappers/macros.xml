<!-- Generated from the declarations by `python -m pathsieve.generate galaxy`. -->
<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.0</token>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">pathsieve</requirement>
            <yield/>
        </requirements>
    </xml>
    <xml name="stdio">
        <stdio>
            <exit_code range="137" level="fatal_oom" description="Killed, most likely for lack of memory"/>
            <exit_code range="1:" level="fatal"/>
            <regex match="^Error: Not enough memory" source="stderr" level="fatal_oom" description="Not enough memory"/>
        </stdio>
    </xml>
    <xml name="version_command">
        <version_command>pathsieve --version</version_command>
    </xml>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <!-- Text reaches the tool in this JSON file and is never on the command line, so it needs no sanitizing. -->
    <xml name="form">
        <configfiles>
            <inputs name="form" data_style="staging_path_and_source_path"/>
        </configfiles>
    </xml>
    <xml name="unchanged">
        <sanitizer sanitize="false"/>
    </xml>
    <xml name="sample_columns">
        <options>
            <filter type="data_meta" ref="input" key="obs_layers"/>
            <filter type="regexp" column="0" value="^(_index|split|synthetic|excluded|parents)$" keep="false"/>
            <filter type="sort_by" column="0"/>
        </options>
    </xml>
    <token name="@HELP@"><![CDATA[**About pathsieve**

pathsieve finds pathways, genes and interactions, and builds predictors, from imbalanced omics cohorts.
**pathsieve analyse** goes from your files to a report. To build your own chain, begin with **pathsieve import**
and give each tool the output of the one before, ending in **pathsieve fit-model**. A fitted dataset remembers
its chain, so **pathsieve cross-validate** can repeat it in every fold, and **pathsieve predict** can apply it
to new samples.]]></token>
</macros>
