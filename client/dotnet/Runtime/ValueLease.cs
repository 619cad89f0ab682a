#nullable enable

namespace Tickwire
{
    /// <summary>Knows whether the memory that the library gave for a value still holds that value.</summary>
    internal sealed unsafe class ValueLease
    {
        private readonly Native.MirrorHandle mirror;

        public ValueLease(Native.MirrorHandle mirror) => this.mirror = mirror;

        public long Generation { get; private set; }

        /// <summary>Call it before a call that frees the last value.</summary>
        public Native.MirrorHandle Renew()
        {
            Generation++;
            return mirror;
        }

        public bool Holds(long generation) => generation == Generation && !mirror.IsClosed;
    }
}
