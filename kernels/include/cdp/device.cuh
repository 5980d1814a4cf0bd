// The device library: cdp::context and its verbs. <cdp/cdp.cuh> adds the executor.
#pragma once

#include <cdp/detail/base/requirements.hpp>
// After the checks of the one above.
#include <cdp/context.cuh>
#include <cdp/copy_now.cuh>
#include <cdp/detail/verbs/definitions.cuh>
#include <cdp/shape.cuh>
