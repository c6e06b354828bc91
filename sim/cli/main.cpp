#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>

#include "sim/cli/commands.h"
#include "sim/io/draft.h"
#include "sim/io/mapped_file.h"
#include "sim/report/table.h"
#include "sim/runtime/interruption.h"

namespace {

/// An input that changed underfoot can cause any other failure, so it is named first.
int dispatch_on_steady_inputs(int argc, char** argv) {
    try {
        return qboard::cli::dispatch(argc, argv);
    } catch (const std::exception&) {
        qboard::io::require_unchanged_inputs();
        throw;
    }
}

}  // namespace

int main(int argc, char** argv) {
    using namespace qboard;
    setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
    // A closed pipe or a file-size limit then fails a write, which is reported, instead of killing the process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    io::discard_drafts_on_signals();
    io::survive_shrinking_inputs();
    try {
        return dispatch_on_steady_inputs(argc, argv);
    } catch (const io::InputError& error) {
        std::cerr << report::printable(error.what()) << '\n';
        return cli::bad_input;
    } catch (const runtime::Interrupted& interrupted) {
        // Dying by the signal tells a calling shell to stop too.
        std::raise(interrupted.signal);
        return 128 + interrupted.signal;
    } catch (const std::bad_alloc&) {
        std::cerr << "the host ran out of memory; use a smaller network or batch, or --timing-only\n";
        return cli::bad_input;
    } catch (const std::exception& error) {
        std::cerr << "internal fault: " << report::printable(error.what()) << '\n';
        return cli::internal_fault;
    }
}

// SystemC's shared library refers to this name even when the program has its own main.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }
