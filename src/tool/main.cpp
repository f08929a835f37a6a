#include <map>

#include "cli/output.h"
#include "cli/parse.h"
#include "tool/tools.h"

int main(int argc, char** argv) {
  using namespace segue;
  return cli::run_main([&] {
    const std::map<std::string, ExitCode (*)(const protocol::Request&)> tools{{"lint", tool::lint},
                                                                              {"plan", tool::plan},
                                                                              {"mcp", tool::serve_mcp},
                                                                              {"audit verify", tool::audit_verify},
                                                                              {"audit export", tool::audit_export},
                                                                              {"audit key", tool::audit_key}};
    const protocol::Request request = cli::parse(argc, argv);
    const auto found = tools.find(request.command);
    if (found == tools.end()) throw UserError("run this as `segue " + request.command + "`");
    return found->second(request);
  });
}
