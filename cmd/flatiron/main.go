// Flatiron rewrites flat files so that a legacy importer loads them right,
// parses them strictly into XML, and shows which cells an importer would corrupt.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
)

func main() {
	deferFirstCollection()
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error, and we get to tidy up
	os.Exit(int(run(os.Args[1:])))
}

func run(args []string) exitStatus {
	command, args, err := arrange(args)
	if err != nil {
		return reportError(nil, err)
	}
	command.HideHelp = true // or a file named "help" would be skipped
	command.OnUsageError = passUsageError
	var flags *cli.Context
	app := &cli.App{
		Name: "flatiron", HideHelp: true, Commands: []*cli.Command{command}, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(c *cli.Context, err error) {
			flags = c
			logEarlyFailure(c, err)
		},
	}
	err = app.Run(append([]string{app.Name, command.Name}, args...))
	return reportError(flags, err)
}

// commands returns those that work on files.
func commands() []*cli.Command {
	return []*cli.Command{
		normalizeCommand(), parseCommand(), checkCommand(), diffCommand(), inspectCommand(), profileCommand(), schemaCommand(), assembleCommand(),
	}
}

func allCommands() []*cli.Command {
	return append(commands(), completionCommand(), helpCommand(), versionCommand())
}

// passUsageError keeps the library from printing help to standard output.
func passUsageError(_ *cli.Context, err error, _ bool) error { return err }
