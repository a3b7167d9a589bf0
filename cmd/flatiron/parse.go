package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
)

const xmlCategory = "XML"

func parseCommand() *cli.Command {
	return &cli.Command{
		Name: "parse", ArgsUsage: "[FILE...]", Usage: "turn a flat file strictly into XML or JSON Lines",
		UsageText: `# XML, with elements named by the header
flatiron parse orders.csv -o orders.xml

# a line of JSON for each record
flatiron parse orders.csv --format jsonl

# only check that every record is well-formed
flatiron parse --check orders.csv

# a fixed-width file, in BizTalk's shape
flatiron parse people.txt --widths 20,10,20 --fields Name,Born,Town --root People --record Person --namespace urn:demo`,
		Description: `A damaged record, or a character that XML cannot hold, fails the file unless
you give --repair or --rejects.`,
		Flags: slices.Concat(xmlFlags(), []cli.Flag{
			parseFormatFlag(),
			&cli.BoolFlag{Category: xmlCategory, Name: "compact", Usage: "leave out the indentation"},
			&cli.BoolFlag{Category: xmlCategory, Name: "check", Usage: "only check the files, and write no XML"},
			&cli.StringFlag{Category: xmlCategory, Name: "as", Usage: "write the values that `IMPORTER` would load, including the wrong ones"},
			managerFlag(), retainNullsFlag(), lineNumbersFlag(xmlCategory),
		}, schemaFlags(), []cli.Flag{
			validateFlag(), envelopeFlag(),
			&cli.StringFlag{Category: xmlCategory, Name: "split", TakesFile: true, Usage: "write each message, or with no schema each record, to a file of its own in `DIR`"},
		}, readingFlags(), []cli.Flag{
			&cli.BoolFlag{Category: repairCategory, Name: "repair", Usage: "repair damaged records, as normalize does"},
		}, repairFlags(), rejectFlags(), batchFlags()),
		Action: runParse,
	}
}

func xmlFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: xmlCategory, Name: "root", Usage: "the root element's `NAME` (default: Records)"},
		&cli.StringFlag{Category: xmlCategory, Name: "record", Usage: "each record's element `NAME` (default: Record)"},
		&cli.StringFlag{Category: xmlCategory, Name: "namespace", Usage: "the root element's namespace `URI`"},
	}
}

func xmlOptions(c *cli.Context) (parse.XMLOptions, error) {
	o := parse.XMLOptions{Root: c.String("root"), Record: c.String("record"), Namespace: c.String("namespace"), Compact: c.Bool("compact"), Envelope: c.String("envelope")}
	return o, o.Validate()
}

func runParse(c *cli.Context) error {
	options, err := repairingOptions(c, c.Bool("repair"))
	if err != nil {
		return err
	}
	shape, err := xmlOptions(c)
	if err != nil {
		return err
	}
	if err := limitRejects(c, &options); err != nil {
		return err
	}
	format, err := chooseParseFormat(c, shape)
	if err != nil {
		return err
	}
	outputs := batch.Options{Extension: format.extension, NoOutput: c.Bool("check"), SplitDir: c.String("split")}
	toFiles, asImporter := c.IsSet("output") || c.IsSet("out-dir"), firstSet(c, "as", "manager", "retain-nulls") != ""
	switch {
	case outputs.NoOutput && toFiles:
		return errors.New("--check writes no XML, so it takes no -o or --out-dir")
	case c.IsSet("split") && (outputs.SplitDir == "" || toFiles || c.IsSet("check")):
		return errors.New("--split takes a folder for all the XML, and no -o, --out-dir or --check")
	case c.IsSet("envelope") && (shape.Envelope == "" || c.IsSet("split") || c.IsSet("check")):
		return errors.New("--envelope takes a name for one document, and no --split or --check")
	case usesSchema(c):
		if options.Schema, outputs.AlsoReads, err = readingSchema(c); err != nil {
			return err
		}
	case asImporter && c.IsSet("split"):
		return errors.New("--split takes --as only beside --schema")
	case asImporter:
		return parseAs(c, format)
	}
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		if outputs.NoOutput && options.Schema != nil && job.Rejects == nil {
			return checkMessages(ctx, job, options)
		}
		return withReader(ctx, job, options, func(r *parse.Reader) error {
			if outputs.NoOutput {
				return parse.Check(ctx, r)
			}
			if noteHeaderGuess(job, r.Names(), r.Detected().Header, options); outputs.SplitDir != "" {
				return parse.SplitXML(ctx, job.NextFile, r, r.Names(), shape)
			}
			return format.write(ctx, job.Out, r, r.Names())
		})
	})
}

func noteHeaderGuess(job *batch.Job, names []string, header bool, options parse.Options) {
	switch {
	case options.Header != nil || options.Schema != nil || options.Contract != nil || len(options.Fields) > 0 || len(names) == 0:
	case header:
		job.Notef("the first row was taken for the columns' names; --no-header keeps it as data")
	default:
		job.Notef("the first row was kept as data; --header takes it for the columns' names")
	}
}
