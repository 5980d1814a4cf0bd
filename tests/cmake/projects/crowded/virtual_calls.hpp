#pragma once

namespace cdp {
class executor;
}

/// Whether kernels with virtual calls give the right values, and have few registers.
bool virtual_calls_work(cdp::executor& gpu);
