#include "sim/compiler/lowering/lowerings.h"

namespace qboard::compiler {

void lower_task(Job& job) {
    job.emitter.set_layer(job.id());
    std::visit(
        [&]<class Op>(const Op& op) {
            if constexpr (requires { lower(job, op); }) {
                lower(job, op);
            } else if (job.placement().mapping) {
                lower_matrix(job);
            } else {
                lower_elementwise(job);
            }
        },
        job.layer().op);
}

}  // namespace qboard::compiler
