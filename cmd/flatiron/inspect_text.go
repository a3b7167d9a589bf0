package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// The preview clips each cell at cellWidth, and shows the columns that fit in previewWidth.
const cellWidth, previewWidth = 28, 120

// text formats an inspection for a terminal. One of several ends in a blank line.
func (in inspection) text(several bool) string {
	sections := []string{
		fmt.Sprintf("%s: %s\n", record.Printable(in.File), in.shape()),
		in.settingsText(),
		"To pin these: " + record.Printable(strings.Join(in.Flags, " ")) + "\n",
	}
	if in.Columns > 0 {
		sections = append(sections, in.previewText())
	}
	if len(in.Frame) > 0 {
		sections = append(sections, in.frameText())
	}
	if several {
		sections = append(sections, "")
	}
	return strings.Join(sections, "\n")
}

func (in inspection) shape() string {
	switch {
	case in.Columns == 0:
		return "no table"
	case in.Columns == 1:
		return "1 column"
	case in.TrailingDelimiter:
		return fmt.Sprintf("%d columns, and each record ends in a further delimiter", in.Columns)
	}
	return fmt.Sprintf("%d columns", in.Columns)
}

func (in inspection) settingsText() string {
	values := map[string]string{
		"delimiter": dialect.Show(in.Delimiter), "quote": dialect.Show(in.Quote), "escape": in.Escape,
		"newline": dialect.Show(in.Newline), "header": "no", "skip": strconv.Itoa(in.Skip),
		"encoding": in.Encoding,
	}
	if in.Header {
		values["header"] = "yes"
	}
	var rows [][]string
	for _, e := range in.Evidence {
		rows = append(rows, []string{e.Setting, values[e.Setting], e.Basis, record.Printable(e.Reason)})
	}
	return alignedText(rows, widthsOf(rows), "  ")
}

func (in inspection) previewText() string {
	rows, notes := [][]string{clipped("line", in.Names)}, ""
	for _, row := range in.Preview {
		label := strconv.FormatInt(row.Line, 10)
		if row.Refused != "" {
			notes += fmt.Sprintf("! line %s is refused: %s\n", label, record.Printable(row.Refused))
			label += "!"
		} else if len(row.Repaired) > 0 {
			notes += fmt.Sprintf("* line %s is repaired: %s\n", label, record.Printable(strings.Join(row.Repaired, "; ")))
			label += "*"
		}
		rows = append(rows, clipped(label, row.Cells))
	}

	const gap = " | "
	widths, used := widthsOf(rows), 0
	for i, width := range widths {
		if used += width + len(gap); used > previewWidth {
			widths = widths[:i]
			notes += fmt.Sprintf("%d of %d columns are shown; --json has them all\n", i-1, in.Columns)
			break
		}
	}
	text := alignedText(rows, widths, gap)
	if notes != "" {
		text += "\n" + notes
	}
	return text
}

func (in inspection) frameText() string {
	const mostLines = 40
	rows := [][]string{{"line", "outside the table", ""}}
	for _, l := range in.Frame[:min(len(in.Frame), mostLines)] {
		rows = append(rows, slices.Insert(clipped(strconv.FormatInt(l.Line, 10), []string{l.Text}), 1, l.Role))
	}
	text := alignedText(rows, widthsOf(rows), "  ")
	if len(in.Frame) > mostLines {
		text += "--json has more\n"
	}
	return text
}
