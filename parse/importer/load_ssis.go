package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// ssisNames are those of SSIS's objects, whose paths use the illegal characters.
var ssisNames = nameRules{longest: column.Length{Size: 128, Unit: column.UTF16Units}, illegal: `/\:[].=`}

var ssisLoader = &loader{
	columnNames: ssisNames, tableNames: ssisNames, noSchemas: true,
	// The width and kind of a string are settled once it is measured.
	types: columnTypes{
		text: "string", integer: "DT_I8", decimal: "DT_NUMERIC", digits: 38, boolean: "DT_BOOL", trueWords: []string{"true", "1"}, falseWords: []string{"false", "0"},
		date: "DT_DBDATE", time: "DT_DBTIME2", dateTime: "DT_DBTIMESTAMP2", secondDigits: 7, needsBlank: true,
	},
	settings: func(o writtenFile) string { return ssisSettings(o) + ssisColumns(o) },
}

// measureForSSIS has the writer find the width that each column needs.
func measureForSSIS(p *Plan, m *model) {
	p.Target.Lengths = &dialect.Lengths{Of: unitOf(p.File.Encoding).Count}
	p.written.measured = true
	if p.File.Table.Dialect.Positional() {
		p.admit(m.admitToPackage, nil)
	}
	if slices.ContainsFunc(p.File.Columns, func(c column.Column) bool { return c.Field != nil && c.Nullable }) {
		p.written.notef("turn on RetainNulls in the Flat File source, or SSIS loads a missing number as 0 and missing text as empty")
	}
	if p.options.Format == ConnectionManager {
		p.written.notef("the connection manager follows published packages; no SSIS has opened one that was written so")
	}
}

// An ssisColumn is the type that a column should be given.
type ssisColumn struct {
	name string
	// width is what a string needs for these files. suggested leaves space for later ones.
	width, suggested int
}

func (o writtenFile) ssisType(i int) ssisColumn {
	c := o.columns[i]
	if c.typed {
		return ssisColumn{name: c.sql}
	}
	short, long, most := "DT_STR", "DT_TEXT", longestString
	if o.Encoding.BOM() != "" {
		short, long, most = "DT_WSTR", "DT_NTEXT", longestUnicodeString
	}
	width := max(1, o.longest[i], c.length.Size)
	if o.Positional() {
		width = max(width, o.Widths[i])
	}
	if width > most {
		return ssisColumn{name: long}
	}
	usual := []int{50, 100, 255, 500, 1000, 2000, 4000, 8000}
	if at, _ := slices.BinarySearch(usual, width); width != c.length.Size && !o.Positional() {
		return ssisColumn{short, width, usual[at]}
	}
	return ssisColumn{short, width, width}
}

// ssisColumns lists what to enter on the editor's Advanced page.
func ssisColumns(o writtenFile) string {
	if !o.measured {
		return ""
	}
	var text strings.Builder
	text.WriteString("  Columns, with the least OutputColumnWidth (the default is 50):\n")
	for i, c := range o.columns {
		fmt.Fprintf(&text, "    %s: ", c.name)
		switch t := o.ssisType(i); {
		case t.width > 0:
			fmt.Fprintf(&text, "%s, %d", t.name, t.width)
		case !c.typed:
			fmt.Fprintf(&text, "%s, since %d is too long for a string", t.name, max(o.longest[i], c.length.Size))
		case c.precision > 0:
			fmt.Fprintf(&text, "%s, precision %d, scale %d", t.name, c.precision, c.scale)
		default:
			text.WriteString(t.name + onlyIf(c.scale > 0, fmt.Sprint(", scale ", c.scale)))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func ssisSettings(o writtenFile) string {
	encoding, page := "Code page", strconv.Itoa(o.Encoding.CodePage())
	if isWide(o.Encoding) {
		encoding, page = "Unicode", "on"
	}
	// Tokens are spelled as the connection manager's editor spells them.
	spell := func(token string) string {
		return record.Printable(strings.NewReplacer("\r", "{CR}", "\n", "{LF}", "\t", "{t}").Replace(cmp.Or(token, "<none>")))
	}
	layout := "Column delimiter: " + spell(o.Delimiter)
	if o.Positional() {
		layout = "Column widths: " + strings.Trim(fmt.Sprint(o.Widths), "[]")
	}
	return fmt.Sprintf("Flat File Connection Manager:\n  %s: %s\n  Text qualifier: %s\n  Header rows to skip: %d\n"+
		"  Column names in the first data row: %s\n  Row delimiter: %s\n  %s\n",
		encoding, page, spell(o.Quote), o.Skip, map[bool]string{true: "on", false: "off"}[o.Header], spell(o.Newline), layout)
}
