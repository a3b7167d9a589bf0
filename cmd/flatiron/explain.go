package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/record"
)

// An inFile error belongs to another file than the job's input.
type inFile struct {
	name string
	error
}

func (e inFile) Unwrap() error { return e.error }

// explain formats an error in the named file, in lines that are safe for a terminal.
// Its hints offer no flag that c already has. C is nil until the flags are read.
func explain(c *cli.Context, name string, err error) string {
	if other, ok := errors.AsType[inFile](err); ok {
		name = other.name
	}
	var lines []string
	if placed, ok := errors.AsType[*record.Error](err); ok {
		lines = explainPlace(name, placed)
	} else {
		lines = strings.Split(err.Error(), "\n")
		if onPath, ok := errors.AsType[*fs.PathError](err); ok && onPath.Path == name {
			lines = []string{onPath.Err.Error()}
		}
		if name != "" {
			lines[0] = name + ": " + lines[0]
		}
		lines[0] = "flatiron: " + lines[0]
	}
	for _, hint := range record.HintsOf(err) {
		if hint, ok := hint.Without(func(s record.Setting) bool { return c != nil && isGiven(c, s) }); ok {
			lines = append(lines, "  "+hint.Text(flagOf))
		}
	}
	for i, line := range lines {
		lines[i] = record.Printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func explainPlace(name string, err *record.Error) []string {
	lines := []string{name + ":" + err.Error()}
	if err.Before+err.After != "" {
		indent := strings.Repeat(" ", record.Width(record.Printable(err.Before)))
		lines = append(lines, "    "+err.Before+err.After, "    "+indent+"^")
	}
	if err.RecordLine > 0 && err.RecordLine < err.Line {
		lines = append(lines, fmt.Sprintf("  the record begins on line %d", err.RecordLine))
	}
	for i, reading := range err.Readings {
		lines = append(lines, fmt.Sprintf("  reading %d: %s", i+1, showCells(reading)))
	}
	return lines
}

func showCells(cells []string) string {
	shown := make([]string, len(cells))
	for i, cell := range cells {
		shown[i] = fmt.Sprintf("[%.60s]", cell)
		if len(shown[i]) < len(cell)+len("[]") {
			shown[i] += "..."
		}
	}
	return strings.Join(shown, " ")
}
