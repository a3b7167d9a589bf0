package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

func inspectCommand() *cli.Command {
	const category = "Inspecting"
	return &cli.Command{
		Name: "inspect", ArgsUsage: "[FILE...]", Usage: "show a file's detected dialect, the evidence for it, and a preview",
		UsageText: `# how will this file be read?
flatiron inspect orders.csv

# the same for a script, one JSON object a line
flatiron inspect --json orders.csv`,
		Description: `Only the start of a file is read. The preview shows records as normalize reads
them, and marks those that it would repair or refuse. Each line outside the table
is listed with its role.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Category: category, Name: "json", Usage: "write JSON"},
			&cli.IntFlag{Category: category, Name: "rows", Value: 10, Usage: "preview `N` records"},
		}, readingFlags(), repairFlags(), outputFlags()),
		Action: runInspect,
	}
}

// An inspection is what inspect found. Its tags are the keys of --json.
type inspection struct {
	File              string       `json:"file"`
	Delimiter         string       `json:"delimiter"`
	Quote             string       `json:"quote"`
	Escape            string       `json:"escape"`
	Newline           string       `json:"newline"`
	Encoding          string       `json:"encoding"`
	BOM               bool         `json:"bom"`
	Header            bool         `json:"header"`
	Columns           int          `json:"columns"`
	Skip              int          `json:"skip"`
	TrailingDelimiter bool         `json:"trailing_delimiter"`
	Names             []string     `json:"names"`
	Evidence          []evidence   `json:"evidence"`
	Flags             []string     `json:"flags"`
	Frame             []frameLine  `json:"frame"`
	Preview           []previewRow `json:"preview"`
}

// A frameLine is a line outside the table.
type frameLine struct {
	Line int64  `json:"line"`
	Role string `json:"role"`
	Text string `json:"text"`
}

// A previewRow is one record. A refused one has no cells.
type previewRow struct {
	Line     int64    `json:"line"`
	Cells    []string `json:"cells,omitempty"`
	Repaired []string `json:"repaired,omitempty"`
	Refused  string   `json:"refused,omitempty"`
}

// An evidence says why a setting, named as its flag, has its value.
type evidence struct {
	Setting string `json:"setting"`
	Basis   string `json:"basis"`
	Reason  string `json:"reason"`
}

func runInspect(c *cli.Context) error {
	options, err := repairingOptions(c, true)
	if err != nil {
		return err
	}
	const mostRows = 10_000
	rows := c.Int("rows")
	if rows < 0 || rows > mostRows {
		return errors.New("--rows takes a number from 0 to 10000")
	}
	options.FileOrder = true
	options.Reject = func([]byte, *record.Error) error { return nil }
	return runBatch(c, batch.Options{Shared: true, Audit: true}, func(ctx context.Context, job *batch.Job) error {
		frame, options := []frameLine{}, options
		options.Notice = func(n parse.Notice) error {
			if n.Action == parse.Omitted && len(frame) < mostRows {
				frame = append(frame, frameLine{n.Line, n.What, fmt.Sprintf("%.200s", bytes.TrimRight(n.Text, "\r\n"))})
			}
			return nil
		}
		r, err := parse.Open(ctx, job.In, options)
		if err != nil {
			return err
		}
		found := describe(r, options)
		found.File, found.Flags = job.Name, pinningFlags(c, r.Detected())
		if found.Preview, err = preview(ctx, r, rows); err != nil {
			return err
		}
		if found.Frame = frame; c.Bool("json") {
			return json.NewEncoder(job.Out).Encode(found)
		}
		_, err = io.WriteString(job.Out, found.text(job.Several))
		return err
	})
}

func describe(r *parse.Reader, options parse.Options) inspection {
	detected := r.Detected()
	d := detected.Dialect
	var reasons []evidence
	for _, e := range detected.Evidence {
		reasons = append(reasons, evidence{strings.ToLower(string(e.Setting)), string(e.Basis), e.Reason.Text(flagOf)})
	}
	return inspection{
		Delimiter: d.Delimiter, Quote: d.Quote, Escape: effectiveEscape(d).String(), Newline: detected.LineEnd,
		Encoding: r.Encoding().String(), BOM: r.BOM(),
		Header: detected.Header, Columns: detected.Columns, Skip: len(detected.Preamble),
		TrailingDelimiter: detected.TrailingDelimiter, Names: append([]string{}, r.Names()...),
		Evidence: append(reasons, encodingEvidence(r, options)),
	}
}

func effectiveEscape(d scan.Dialect) dialect.Escape {
	return dialect.Escape{Doubled: d.Doubles(), Char: d.EscapeChar(), Text: d.Escape.Text}
}

func encodingEvidence(r *parse.Reader, options parse.Options) evidence {
	isInvalid := func(name string) bool { return scan.InvalidUTF8([]byte(name)) >= 0 }
	e := evidence{Setting: "encoding", Basis: "assumed", Reason: "there is no byte order mark"}
	switch {
	case r.BOM():
		e.Basis, e.Reason = "detected", "the byte order mark names it"
	case options.Encoding != "":
		e.Basis, e.Reason = "given", ""
	case scan.InvalidUTF8(r.Table().Sample) >= 0 || slices.ContainsFunc(r.Names(), isInvalid):
		e.Reason = "but some bytes are not UTF-8; name the encoding, such as --encoding windows-1252"
	}
	return e
}

// pinningFlags returns the given reading flags, and one for each setting that was left open.
func pinningFlags(c *cli.Context, detected parse.Detection) []string {
	flags, d := givenReadingFlags(c), detected.Dialect
	pin := func(setting record.Option, words ...string) {
		if detected.Why(setting).Basis != "given" {
			flags = append(flags, words...)
		}
	}
	// Any of these three would have an aligned table read as a delimited one.
	if detected.Grid == nil {
		pin(record.OptDelimiter, "--delimiter", dialect.Spell(d.Delimiter))
		pin(record.OptQuote, "--quote", dialect.Spell(d.Quote))
		pin(record.OptEscape, "--escape", effectiveEscape(d).String())
	}
	if detected.Padded {
		flags = append(flags, "--trim")
	}
	if d.Newline != "" {
		pin(record.OptNewline, "--newline", dialect.Spell(d.Newline))
	}
	if detected.Header {
		pin(record.OptHeader, "--header")
	} else {
		pin(record.OptHeader, "--no-header")
	}
	pin(record.OptSkip, "--skip", strconv.Itoa(len(detected.Preamble)))
	return flags
}

// preview reads the first records. A fault that ends the reading is its last row.
func preview(ctx context.Context, r *parse.Reader, limit int) ([]previewRow, error) {
	rows := []previewRow{}
	// Reading on a little shows the footer of a short file.
	const readOn = 64 << 10
	for offset := int64(0); len(rows) < limit || offset < readOn; {
		b, err := r.Read(ctx)
		if err == nil {
			offset = b.Offset
		}
		if fault, ok := errors.AsType[*record.Error](err); ok {
			return append(rows, previewRow{Line: fault.Line, Refused: fault.Problem()}), nil
		}
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, err
		case len(rows) >= limit:
		case b.Kind == record.Rejected:
			rows = append(rows, previewRow{Line: b.Line, Refused: b.Fault.Problem()})
		case b.Kind == record.Records, b.Kind == record.Header && len(b.Repairs) > 0:
			for i, row := range b.Rows[:min(b.Len(), limit-len(rows))] {
				rows = append(rows, previewRow{Line: b.LineAt(int(row.Start)), Cells: b.Strings(i), Repaired: slices.Clone(b.Repairs)})
			}
		}
	}
	return rows, nil
}
