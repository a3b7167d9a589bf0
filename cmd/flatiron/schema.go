package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/cmd/internal/terminal"
	"github.com/flatiron/flatiron/parse"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", ArgsUsage: "[FILE]", Usage: "write a BizTalk flat-file schema for a sample",
		UsageText: `# from a sample, with its names and its qualifier
flatiron schema orders.csv --root Orders --record Order --namespace urn:demo -o orders.xsd

# from flags alone
flatiron schema --widths 20,10,20 --fields Name,Born,Town

# a fixed-width file with a header, details and a trailer
flatiron schema batch.txt --tag H=1,8 --tag D=Tag:1,Account:10,Amount:8 --tag T=1,6

# a delimited file whose first column says which type each record is
flatiron schema orders.txt --tagged`,
		Description: `Parsing by the schema gives the same XML as parsing with these flags.`,
		Flags: slices.Concat(xmlFlags(), []cli.Flag{&cli.StringSliceFlag{
			Category: schemaCategory, Name: "tag", Usage: "`TAG=WIDTHS` describes the lines that begin with TAG; write NAME:WIDTH to name a field (repeatable)",
		}, &cli.BoolFlag{
			Category: schemaCategory, Name: "tagged", Usage: "the first column of a delimited file tags each record with its type (default: detected)",
		}}, readingFlags(), outputFlags()),
		Action: runSchema,
	}
}

func runSchema(c *cli.Context) error {
	options, types, err := draftOptions(c)
	if err != nil {
		return err
	}
	shape, err := xmlOptions(c)
	if err != nil {
		return err
	}
	return runBatch(c, batch.Options{}, func(ctx context.Context, job *batch.Job) error {
		described := len(types) > 0 || len(options.Widths) > 0 || len(options.Fields) > 0
		if c.NArg() == 0 && described && terminal.Is(os.Stdin) {
			job.In = strings.NewReader("")
		}
		if len(types) > 0 {
			return parse.DraftTaggedSchema(ctx, job.Out, job.In, types, options, shape)
		}
		if c.Bool("tagged") {
			return parse.DraftNestedSchema(ctx, job.Out, job.In, options, shape)
		}
		return draftDetected(ctx, job, options, shape)
	})
}

// draftDetected drafts a table, unless opening the sample shows tagged records.
func draftDetected(ctx context.Context, job *batch.Job, options parse.Options, shape parse.XMLOptions) error {
	sample, opened := newReplay(job.In), false
	job.In = sample.first
	err := withReader(ctx, job, options, func(r *parse.Reader) error {
		sample.forget()
		opened = true
		unplaced, err := parse.DraftSchema(ctx, job.Out, r, shape)
		if err == nil {
			noteHeaderGuess(job, r.Names(), r.Detected().Header, options)
		}
		if unplaced != 0 {
			job.Notef("line %d is outside the table, and the schema has no place for it; parse --skip-empty passes over blank lines", unplaced)
		}
		return err
	})
	if several, ok := errors.AsType[*parse.SeveralTablesError](err); opened || !ok || several.Tables[0].Tag == "" {
		return err
	}
	again, err := sample.again()
	if err != nil {
		return err
	}
	return parse.DraftNestedSchema(ctx, job.Out, again, options, shape)
}

func draftOptions(c *cli.Context) (options parse.Options, types []parse.TaggedLine, err error) {
	if c.NArg() > 1 {
		return options, nil, errors.New("a schema is made from one sample")
	}
	if !c.IsSet("tag") {
		options, err = readingOptions(c)
		options.FileOrder = true
		return options, nil, err
	}
	if c.Bool("tagged") {
		return options, nil, errors.New("--tag is for positional lines and --tagged for delimited ones, so give only one")
	}
	if err := refuseIgnored(c, "--tag describes the lines", namesOf(readingFlags(), "ragged", "encoding", "newline")...); err != nil {
		return options, nil, err
	}
	if options.Settings, err = dialectSettings(c, ""); err != nil {
		return options, nil, err
	}
	options.Encoding, _ = cutBOM(c.String("encoding"))
	for _, spelling := range c.StringSlice("tag") {
		t, err := parseTaggedLine(spelling)
		if err != nil {
			return options, nil, fmt.Errorf("--tag %s: %w", spelling, err)
		}
		types = append(types, t)
	}
	return options, types, nil
}

func parseTaggedLine(spelling string) (t parse.TaggedLine, err error) {
	equals := strings.LastIndexByte(spelling, '=')
	if equals < 1 {
		return t, errors.New("give a tag and its widths, such as D=1,10,8")
	}
	t.Tag = spelling[:equals]
	var widths []string
	for item := range strings.SplitSeq(spelling[equals+1:], ",") {
		colon := strings.LastIndexByte(item, ':')
		t.Names, widths = append(t.Names, strings.TrimSpace(item[:max(0, colon)])), append(widths, item[colon+1:])
	}
	t.Widths, err = parseWidths(strings.Join(widths, ","))
	return t, err
}
