package normalize

import (
	"context"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// Options say how to read a file and what to write. The zero value does what
// the command does with no flags: it detects, repairs, and changes nothing else.
type Options struct {
	parse.Options
	// Repairs apply unless the reading options bring their own.
	Repairs Repairs
	// To, if set, is the importer to write for. Target then adjusts its choices.
	// Excel gets a workbook whose cells are all text, and no plan.
	To     *importer.Importer
	Target dialect.Target
	// AddHeader writes the given names above a file that has no header, and keeps a header for any importer.
	AddHeader bool
	// LoadPath is where the load script is to find the output.
	LoadPath string
	// LoadTable names the table that the script makes. The default comes from LoadPath.
	LoadTable string
	// LoadFormat asks for a script that runs as it is, or for an SSIS connection manager.
	LoadFormat importer.ScriptFormat
}

// A Result says what [Run] did. After an error it covers the part that was read.
type Result struct {
	parse.Counts
	// Events are the first hundred repairs, rejects and omitted lines. [parse.Options.Notice] hears of all.
	Events []parse.Notice
	// Notes mention what was detected or kept, where someone may have meant otherwise.
	Notes []record.Hint
	// LoadScript holds the statements or settings that load the output into [Options.To].
	LoadScript string
	// Plan is how the output was written for [Options.To]. It has notes on the script, and [importer.Script] joins several.
	Plan *importer.Plan
}

// Result.Events is bounded, so that memory does not grow with the file.
const mostEvents, longestEventText = 100, 1 << 10

// Run reads a file from r, repairs what has one clear reading, and writes it to
// w. A fault in the data is a [*parse.Error], and the output is then incomplete.
func Run(ctx context.Context, w io.Writer, r io.Reader, o Options) (result Result, err error) {
	reading := o.reading(&result)
	if o.Schema != nil && o.Table == "" {
		result.Counts, err = o.copyBySchema(ctx, w, r, reading)
		return result, err
	}
	reader, err := parse.Open(ctx, r, reading)
	if err != nil {
		return result, err
	}
	source, file, err := o.source(reader)
	if err != nil {
		return result, err
	}
	result.Plan, result.LoadScript, err = o.write(ctx, w, source, file)
	result.Counts, result.Notes = reader.Counts(), reader.Notes()
	return result, err
}

// reading returns the options to read with, which keep the first events in result.
func (o Options) reading(result *Result) parse.Options {
	reading := o.Repairs.Apply(o.Options)
	if _, workbook := o.To.Sheet(); workbook {
		reading.OneCore = true // its rows are made in order, so more readers would only take memory
	}
	reading.Notice = func(n parse.Notice) error {
		if kept := n; len(result.Events) < mostEvents {
			kept.Text = slices.Clone(n.Text[:min(len(n.Text), longestEventText)])
			result.Events = append(result.Events, kept)
		}
		if o.Notice == nil {
			return nil
		}
		return o.Notice(n)
	}
	return reading
}

// Assemble is [Run] for XML in which each child of the root is a record. Of the
// reading options it heeds Fields, Header and MaxRecord. The output is CSV unless the options say otherwise.
func Assemble(ctx context.Context, w io.Writer, xml io.Reader, o Options) (result Result, err error) {
	if o.Header == nil && len(o.Target.Widths) > 0 {
		o.Header = new(false)
	}
	table, err := parse.OpenXML(ctx, xml, o.Options)
	if err != nil {
		return result, err
	}
	result.Plan, result.LoadScript, err = o.write(ctx, w, table, importer.File{Table: table.Table(), Header: table.HasHeader(), Names: table.Names()})
	result.Records = table.Records
	return result, err
}

// write returns the plan and the load script, if there is an importer.
func (o Options) write(ctx context.Context, w io.Writer, r Source, file importer.File) (*importer.Plan, string, error) {
	if o.To == nil {
		return nil, "", Write(ctx, w, r, o.Target)
	}
	if sheet, ok := o.To.Sheet(); ok {
		return nil, "", o.writeWorkbook(ctx, w, r, sheet)
	}
	plan, err := o.To.PlanLoad(file, o.Target, importer.LoadOptions{Path: o.LoadPath, Table: o.LoadTable, Format: o.LoadFormat})
	if err == nil {
		err = Write(ctx, w, r, plan.Target)
	}
	if err != nil {
		return nil, "", err
	}
	script, _, err := importer.Script(plan)
	return plan, script, err
}

// Apply returns the options with these repairs, unless they have some already.
func (r Repairs) Apply(o parse.Options) parse.Options {
	if o.Repair == nil && (r.Pad || !r.Strict) {
		o.Repair = r.For
	}
	return o
}
