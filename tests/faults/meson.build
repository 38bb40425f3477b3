# The linker sends the library's calls of these functions to injector.c.
wrapped = [
  'malloc', 'calloc', 'realloc', 'aligned_alloc', 'pthread_create',
  'clGetPlatformIDs', 'clGetPlatformInfo', 'clGetDeviceIDs', 'clGetDeviceInfo',
  'clCreateContext', 'clCreateCommandQueue', 'clCreateBuffer', 'clCreateImage',
  'clCreateProgramWithSource', 'clCreateProgramWithBinary', 'clBuildProgram', 'clGetProgramInfo',
  'clGetProgramBuildInfo', 'clCreateKernel', 'clCreateKernelsInProgram', 'clGetKernelInfo',
  'clGetKernelArgInfo', 'clGetKernelWorkGroupInfo', 'clSetKernelArg', 'clEnqueueNDRangeKernel',
  'clEnqueueReadBuffer', 'clEnqueueWriteBuffer', 'clEnqueueReadImage', 'clEnqueueWriteImage',
  'clEnqueueMapBuffer', 'clEnqueueMarkerWithWaitList', 'clEnqueueBarrierWithWaitList',
  'clFlush', 'clWaitForEvents', 'clFinish', 'clGetEventInfo', 'clGetEventProfilingInfo',
  'clReleaseContext', 'clReleaseCommandQueue', 'clReleaseMemObject', 'clReleaseProgram',
  'clReleaseKernel', 'clReleaseEvent',
]
wrap_arguments = []
foreach name : wrapped
  wrap_arguments += '-Wl,--wrap=' + name
endforeach

foreach name : ['faults', 'sweep']
  test_programs += {
    name: executable(
      'test_' + name, 'test_' + name + '.c', 'injector.c', embed.process('sweep.cl'),
      dependencies: helpers_dep, link_args: wrap_arguments,
    ),
  }
endforeach
