package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// clipped returns a row for a terminal, without the cells that cannot possibly fit.
func clipped(label string, cells []string) []string {
	row := []string{label}
	for _, cell := range cells[:min(len(cells), previewWidth)] {
		shown := []rune(record.Printable(fmt.Sprintf("%.*s", cellWidth+1, cell)))
		if record.Width(string(shown)) > cellWidth {
			for record.Width(string(shown)) > cellWidth-len("...") {
				shown = shown[:len(shown)-1]
			}
			shown = append(shown, []rune("...")...)
		}
		row = append(row, string(shown))
	}
	return row
}

func widthsOf(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], record.Width(cell))
		}
	}
	return widths
}

// alignedText pads by terminal columns, which text/tabwriter does not know.
func alignedText(rows [][]string, widths []int, gap string) string {
	var text strings.Builder
	for _, row := range rows {
		cells := slices.Clone(row[:min(len(row), len(widths))])
		for i := range cells {
			cells[i] += strings.Repeat(" ", widths[i]-record.Width(cells[i]))
		}
		text.WriteString(strings.TrimRight(strings.Join(cells, gap), " ") + "\n")
	}
	return text.String()
}
