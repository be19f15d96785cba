# Source this from bash or zsh, as you would CANN's, to make build scripts use the simulator.
# shellcheck shell=bash
ASCEND_HOME_PATH=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]:-$0}")" >/dev/null && pwd)
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH
# The samples' scripts ask for one of these.
export ASCEND_HOME_DIR=$ASCEND_HOME_PATH ASCEND_INSTALL_PATH=$ASCEND_HOME_PATH
export PATH=$ASCEND_HOME_PATH/bin:$PATH
export CMAKE_PREFIX_PATH=$ASCEND_HOME_PATH${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
# For programs that the host's compiler links by itself, without a run path.
export LD_LIBRARY_PATH=$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# The stand-in for torch_npu. It gives way to a real one.
export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}$ASCEND_HOME_PATH/python/site-packages
