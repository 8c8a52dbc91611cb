# Turns ledger lines (order|cents|note) into CSV for the accountants.
echo 'order,cents,note'
while IFS='|' read -r order cents note; do
	printf '%s,%s,%s\n' "$order" "$cents" "$note"
done
