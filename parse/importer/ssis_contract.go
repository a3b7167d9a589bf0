package importer

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/scan"
)

// withContract tells a package's conversions what a contract says that their values mean.
func withContract(columns []columnRules, declared []column.Column) []columnRules {
	columns = slices.Clone(columns)
	for i := range min(len(columns), len(declared)) {
		if c := columns[i].conversion; c != nil && declared[i].Field != nil {
			told := *c
			told.meant, columns[i].conversion = &declared[i], &told
		}
	}
	return columns
}

// asMeant finds a value that SSIS converts with no error, but to another than the contract means.
func (c *conversion) asMeant(value, text []byte) effect {
	const reason = "means something else under the contract"
	switch group := c.meant.Field.GroupChar; {
	case c.meant.Missing(value):
		return unknown("is a missing value under the contract, which SSIS does not know")
	case c.meant.Type == column.String && c.column.Type.Numeric() && len(text) > 1 && text[0] == '0' && scan.IsDigit(text[1]):
		return becomes(string(append(bytes.TrimLeft(text[:len(text)-1:len(text)-1], "0"), text[len(text)-1])), "loses its zeros, and is text under the contract")
	case c.column.Type.Numeric() && group != "" && bytes.Contains(text, []byte(group)):
		return unknown(reason)
	case c.meant.Type == column.Date || c.meant.Type == column.DateTime:
		iso, err := c.meant.Canonical(nil, value)
		if day := text[:min(len(text), len("yyyy-mm-dd"))]; err == nil && fits(day, "9999-99-99") && !bytes.HasPrefix(iso, day) && c.meant.Type == column.Date {
			return unknown(reason)
		}
		first, rest := scan.CutDigits(text)
		if err != nil || len(first) > 2 || len(rest) == 0 || c.xsd == "time" || !c.column.Type.Temporal() {
			break
		}
		second, rest := scan.CutDigits(rest[1:])
		month, day := atoi(first), atoi(second)
		if c.locale.order == dayFirst {
			month, day = day, month
		}
		if loaded := fmt.Sprintf("%s-%02d-%02d", rest[1:5], month, day); !bytes.HasPrefix(iso, []byte(loaded)) {
			return becomes(loaded+string(rest[5:]), reason)
		}
	}
	return unchanged
}
