package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

func profileCommand() *cli.Command {
	return &cli.Command{
		Name: "profile", ArgsUsage: "[FILE...]", Usage: "show each column's type, length and range, or draft a contract",
		UsageText: `# what do the columns hold?
flatiron profile orders.csv

# draft one contract from a week of deliveries
flatiron profile week/*.csv --format contract -o feed.json`,
		Description: `Whole files are read, with repairs. Several files make one profile, and must
have the same columns in the same order.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Category: "Profiling", Name: "format", Value: "text", Usage: "the output `FORMAT`: text, json or contract"},
		}, readingFlags(), []cli.Flag{strictFlag()}, repairFlags(), rejectFlags(), outputFlags()),
		Action: runProfile,
	}
}

func runProfile(c *cli.Context) error {
	options, err := repairingOptions(c, !c.Bool("strict"))
	if err != nil {
		return err
	}
	if err := limitRejects(c, &options); err != nil {
		return err
	}
	var profile parse.Profile
	var first string
	outputs := batch.Options{Shared: true}
	switch format := c.String("format"); format {
	case "text":
		outputs.Finish = func(w io.Writer) error { return writeProfileText(w, &profile) }
	case "json":
		outputs.Finish = func(w io.Writer) error { return writeProfileJSON(w, &profile) }
	case "contract":
		outputs.Finish = func(w io.Writer) error { return writeDraft(c, w, &profile, first) }
	default:
		return fmt.Errorf("--format: unknown format %q: use text, json or contract", format)
	}
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		first = cmp.Or(first, job.Name)
		// The files are read in turn, so each may use every core.
		job.Several = false
		return withReader(ctx, job, options, func(r *parse.Reader) error {
			if !r.Detected().HeaderProven {
				noteHeaderGuess(job, r.Names(), r.Detected().Header, options)
			}
			return profile.Add(ctx, r)
		})
	})
}

func writeDraft(c *cli.Context, w io.Writer, profile *parse.Profile, source string) error {
	contract, err := profile.Contract()
	if err != nil {
		return refusal{err}
	}
	if c.NArg() > 0 && c.Args().First() != "-" {
		base := filepath.Base(source)
		contract.Name, _, _ = strings.Cut(base, ".")
		// The standard's paths start at the contract's folder, and may not leave it.
		path, err := filepath.Rel(filepath.Dir(c.String("output")), source)
		if err != nil || !filepath.IsLocal(path) {
			path = base
		}
		contract.Path = filepath.ToSlash(path)
	}
	if !c.Bool("quiet") {
		fmt.Fprint(os.Stderr, profileNotes(profile.Columns()))
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(contract)
}

func profileNotes(columns []parse.ColumnProfile) string {
	var text strings.Builder
	for _, c := range columns {
		for _, note := range c.Notes {
			fmt.Fprintln(&text, record.Printable(fmt.Sprintf("%q is left as text: %s", c.Field.Name, note.Text(flagOf))))
		}
	}
	return text.String()
}

func writeProfileJSON(w io.Writer, profile *parse.Profile) error {
	type entry struct {
		Name        string   `json:"name"`
		Type        string   `json:"type"`
		Format      string   `json:"format,omitempty"`
		DecimalChar string   `json:"decimal_char,omitempty"`
		GroupChar   string   `json:"group_char,omitempty"`
		TrueValues  []string `json:"true_values,omitempty"`
		FalseValues []string `json:"false_values,omitempty"`
		Nulls       int64    `json:"nulls"`
		Empty       int64    `json:"empty"`
		MaxLength   int      `json:"max_length"`
		MaxBytes    int      `json:"max_bytes"`
		Min         string   `json:"min,omitempty"`
		Max         string   `json:"max,omitempty"`
		Decimals    int      `json:"decimals,omitempty"`
		Notes       []string `json:"notes,omitempty"`
	}
	entries := []entry{}
	for _, c := range profile.Columns() {
		f := c.Field
		e := entry{
			f.Name, f.Type.SchemaName(), f.Format, f.DecimalChar, f.GroupChar, f.TrueValues, f.FalseValues,
			c.Nulls, c.Empty, c.MaxLength, c.MaxBytes, c.Min, c.Max, c.Decimals, nil,
		}
		for _, note := range c.Notes {
			e.Notes = append(e.Notes, note.Text(flagOf))
		}
		entries = append(entries, e)
	}
	return json.NewEncoder(w).Encode(struct {
		Records int64   `json:"records"`
		Columns []entry `json:"columns"`
	}{profile.Records, entries})
}

func writeProfileText(w io.Writer, profile *parse.Profile) error {
	columns := profile.Columns()
	rows := [][]string{{"column", "type", "format", "length", "bytes", "nulls", "empty", "min", "max"}}
	for _, c := range columns {
		row := clipped(c.Field.Type.SchemaName(), []string{c.Field.Name})
		rows = append(rows, []string{
			row[1], row[0], notation(c.Field), strconv.Itoa(c.MaxLength), strconv.Itoa(c.MaxBytes),
			strconv.FormatInt(c.Nulls, 10), strconv.FormatInt(c.Empty, 10), record.Printable(c.Min), record.Printable(c.Max),
		})
	}
	sections := []string{record.Counted(profile.Records, "record") + ", " + record.Counted(int64(len(columns)), "column") + "\n"}
	if len(columns) > 0 {
		sections = append(sections, alignedText(rows, widthsOf(rows), "  "))
	}
	if notes := profileNotes(columns); notes != "" {
		sections = append(sections, notes)
	}
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}

// notation shows how a column's values are written, unless that is the standard's way.
func notation(f column.Field) string {
	switch {
	case len(f.TrueValues) > 0:
		return strings.Join(f.TrueValues, ",") + "/" + strings.Join(f.FalseValues, ",")
	case f.DecimalChar+f.GroupChar != "":
		return "1" + f.GroupChar + "234" + cmp.Or(f.DecimalChar, ".") + "5"
	}
	return f.Format
}
