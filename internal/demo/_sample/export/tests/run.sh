# Tests the export, and reports in JUnit XML.
has_a_heading() { [ "$(sh ledger-csv.sh </dev/null)" = 'order,cents,note' ]; }
has_a_row_for_each_entry() { [ "$(printf '1|5|a\n2|7|b\n' | sh ledger-csv.sh | wc -l)" -eq 3 ]; }
keeps_a_refund_negative() { echo '1041|-9550|damaged' | sh ledger-csv.sh | grep -q '^1041,-9550,'; }
# This one is flaky: it needs a folder that only the next test makes.
saves_a_file() { sh ledger-csv.sh </dev/null >out/ledger.csv; }
saves_into_a_new_folder() { mkdir -p out/new && sh ledger-csv.sh </dev/null >out/new/ledger.csv; }

status=0
{
	echo '<testsuite name="export">'
	for test in has_a_heading has_a_row_for_each_entry keeps_a_refund_negative saves_a_file saves_into_a_new_folder; do
		echo "<testcase classname=\"export\" name=\"$test\">"
		said=$("$test" 2>&1) || { status=1 && echo "<failure><![CDATA[$said]]></failure>"; }
		echo '</testcase>'
	done
	echo '</testsuite>'
} >"$ASSAY_JUNIT"
exit "$status"
