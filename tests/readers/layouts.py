"""Small invented files in the portals' layouts."""

SERIES_MATRIX = """!Series_title\t"A study"

!Sample_title\t"one"\t"two"\t"three"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"
!Sample_characteristics_ch1\t"state: sick"\t"age: 41"\t"state: well"
!Sample_characteristics_ch1\t"age: 30"\t"state: well"\t""
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"
"p1"\t1\t2\t3
"p2"\t3\t4\tnull
"p3"\t5\t6\t7
!series_matrix_table_end
"""
PLATFORM = """^PLATFORM = GPL1
#ID = probe
!platform_table_begin
ID\tGene Title\tGene Symbol
p1\tthe 5" end\tAAA
p2\tshared\tAAA /// BBB
p3\t\t
!platform_table_end
"""
FAMILY = PLATFORM + "".join(
    f"^SAMPLE = GSM{number}\n!Sample_characteristics_ch1 = state: {state}\n!sample_table_begin\n"
    f"ID_REF\tVALUE\tABS_CALL\tP\n{rows}!sample_table_end\n"
    for number, state, rows in [
        (1, "sick", "p1\t1\tP\t0.1\np2\t3\tP\t0.1\np3\t5\tA\t0.1\n"),
        (2, "well", "p3\t6\tP\t0.1\np2\t4\tP\t0.1\np1\t2\tA\t0.1\n"),
        (3, "well", "p1\t3\tP\t0.1\np2\t\tP\t0.1\np3\t7\tA\t0.1\n"),
    ]
)
CBIO_MATRIX = "Hugo_Symbol\tEntrez_Gene_Id\ts1\ts2\ts3\ts4\nAAA\t11\t1\t2\t3\t4\n\t22\t5\t6\t7\t8\n"
CBIO_LONG = "Hugo_Symbol\tEntrez_Gene_Id\tSample_Id\tValue\tnote\nAAA\t11\ts2\t-1\t\nAAA\t11\ts1\t2\tdriver\n"
CBIO_PATIENTS = "#Patient\tStatus\n#STRING\tSTRING\n#1\t1\nPATIENT_ID\tSTATUS\nP3\tb\nP1\ta\nP2\tb\n"
CBIO_SAMPLES = "#Patient\tSample\n#1\t1\nPATIENT_ID\tSAMPLE_ID\nP1\ts1\nP2\ts2\nP2\ts3\nP3\ts4\n"
FIREHOSE = (
    "Hybridization REF\tTCGA-AA-0001-01A-11R-A39I-07\tTCGA-AA-0002-11A-11R-A39I-07\n"
    "gene_id\tnormalized_count\tnormalized_count\n?|100\t1\t2\nA2M|2\t3\t4\n"
)
BIOTAB = (
    "bcr_patient_uuid\tbcr_patient_barcode\tage\nbcr_patient_uuid\tbcr_patient_barcode\tage_at_diagnosis\n"
    "CDE_ID:\tCDE_ID:1\tCDE_ID:2\nu-2\tTCGA-AA-0002\t[Not Available]\nu-1\tTCGA-AA-0001\t60\n"
)
HTSEQ = "ENSG00000000003.13\t{}\nENSG00000000005.5\t1\n__no_feature\t999\n"
STAR = (
    "# gene-model: GENCODE v36\ngene_id\tgene_name\tgene_type\tunstranded\ttpm_unstranded\n"
    "N_unmapped\t\t\t999\t\nENSG00000000003.15\tTSPAN6\tprotein_coding\t{}\t0.5\n"
    "ENSG00000000005.6\tTNMD\tprotein_coding\t1\t0.1\n"
)
OLINK = "SampleID;arm;Assay;LOD;NPX\na;x;AAA;0.5;1.5\na;x;BBB;0.6;2\nb;y;AAA;0.5;3\nb;y;BBB;0.6;-1\n"
MAXQUANT = (
    "Protein IDs\tGene names\tIntensity\tIntensity a\tIntensity b\tIntensity c\tReverse\n"
    "P1\tAAA;BBB\t6\t1\t0\t5\t\nP2\tAAA\t9\t2\t3\t4\t\nREV__P3\t\t3\t1\t1\t1\t+\n"
)
GCT = "#1.2\n2\t3\nNAME\tDescription\ta\tb\tc\np1\tna\t1\t2\t3\np2\tna\t4\t5\t6\n"
GCT_13 = "#1.3\n2\t3\t1\t1\nid\tsize\ta\tb\tc\nclass\tna\tX\tY\tY\np1\t9\t1\t2\t3\np2\t9\t4\t5\t6\n"
CLS = "3 2 1\n# X Y\n0 1 1\n"
CHIP = "Probe Set ID\tGene Symbol\tGene Title\np1\tAAA\tan a\np2\t---\t---\n"
GMT = "first set\thttp://example.org\tA\tB\tC\nPI3K/AKT\t\tC\tD\nthird\tna\tA\n"
GMX = "first set\tPI3K/AKT\tthird\nna\tna\tna\nA\tC\tA\nB\tD\t\nC\t\t\n"
REGIONS = "track name=genes\nchr1\t0\t10\tA\t0\t+\nchrM\t99\t100\tB\n"
RAW = (
    "FID IID PAT MAT SEX PHENOTYPE rs1_A 1:5_C_T_T(/C)\nf a 0 0 1 2 0 NA\nf b 0 0 2 1 2 1\nf c 0 0 0 1 1 0\n"
)
VCF = (
    '##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n'
    '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">\n'
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n"
    "chr1\t5\trs1\tA\tG\t.\t.\t.\tGT\t0/0\t0|1\t1/1\n"
    "chr1\t6\t.\tT\tC\t.\t.\t.\tGT:DP\t./.\t./1:3\t1/0:20\n"
    "chr2\t7\trs3\tA\tC,T\t.\t.\t.\tGT\t1/2\t2\t./.\n"
    "chrX\t8\trs4\tA\tG\t.\t.\t.\tGT\t1\t0/1\t0\n"
)
