package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
)

// A reportFormat makes one kind of report, for diff or check.
type reportFormat struct {
	extension string
	colors    bool
	newReport func(w io.Writer, color bool) compare.Report
}

func namedFormat(c *cli.Context, textLimit, jsonLimit int, newHTML func(io.Writer) compare.Report) (reportFormat, error) {
	switch name := strings.ToLower(c.String("format")); name {
	case "text":
		return reportFormat{".txt", true, func(w io.Writer, color bool) compare.Report {
			return compare.NewText(w, compare.TextOptions{Limit: textLimit, Color: color})
		}}, nil
	case "json":
		return reportFormat{".json", false, func(w io.Writer, _ bool) compare.Report { return compare.NewJSON(w, jsonLimit) }}, nil
	case "html":
		return reportFormat{".html", false, func(w io.Writer, _ bool) compare.Report { return newHTML(w) }}, nil
	default:
		return reportFormat{}, fmt.Errorf("--format: unknown format %q: use text, json or html", name)
	}
}

// runReports calls run for each input, with options that hold the input's name and its report.
func runReports(c *cli.Context, format reportFormat, alsoReads []string, options compare.Options,
	run func(context.Context, *batch.Job, compare.Options) (*compare.Summary, error),
) error {
	collectSooner(35)
	var shared reportOutput
	files := batch.Options{Shared: true, Audit: true, Colors: format.colors, Extension: format.extension, AlsoReads: alsoReads, Finish: shared.close}
	return runBatch(c, files, func(ctx context.Context, job *batch.Job) error {
		o, out := options, &shared
		if c.IsSet("out-dir") {
			out = new(reportOutput)
		}
		o.File, o.Report, o.OneOfMany = job.Name, out.open(format, job), job.Several
		summary, err := run(ctx, job, o)
		job.Records, job.Differs = summary.Records, summary.Damaged > 0
		if err == nil && out != &shared {
			return out.close(job.Out)
		}
		return err
	})
}

// A reportOutput carries one report from job to job, each of which has its own writer.
type reportOutput struct {
	report compare.Report
	out    *io.Writer
}

func (o *reportOutput) Write(p []byte) (int, error) { return (*o.out).Write(p) }

func (o *reportOutput) open(f reportFormat, job *batch.Job) compare.Report {
	if o.out = &job.Out; o.report == nil {
		o.report = f.newReport(o, job.Color)
	}
	return o.report
}

func (o *reportOutput) close(out io.Writer) error {
	o.out = &out
	return o.report.Close()
}
